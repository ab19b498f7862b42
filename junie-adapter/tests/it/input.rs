//! Attachments, and what `run` does with its stdin.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Stdio;

use junie_fixtures::Script;

use crate::world::{Ran, World, finish, wait};

const WITH_DIFF: &str = "Review\n\nAttached: stdin\n```\n+one\n+two\n```";

fn answering() -> World {
    World::new(Script::new().session_with_id("x").finish("ok"))
}

fn last_task(world: &World) -> String {
    world.fake.runs().pop().unwrap().task.unwrap()
}

fn review(world: &World, stdin: impl Into<Stdio>) -> Ran {
    wait(
        world
            .command(&["run", "Review"])
            .stdin(stdin)
            .spawn()
            .unwrap(),
    )
    .ok()
}

#[test]
fn attachments_follow_the_prompt_within_its_limit() {
    let world = answering();
    world.write("a.txt", "\u{feff}one\r\ntwo\r\n");
    finish(
        &mut world.command(&["run", "Review", "--attach=a.txt", "--attach=-"]),
        b"+three\n",
    )
    .ok();
    let task = "Review\n\nAttached: a.txt\n```\none\ntwo\n```\n\nAttached: stdin\n```\n+three\n```";
    assert_eq!(last_task(&world), task);

    world.write("half.txt", "x".repeat(5 << 20));
    world
        .turn(&["go", "--attach=half.txt", "--attach=half.txt"])
        .refused("junie_prompt_too_large");
    world.turn(&["-", "--attach=-"]).refused("junie_usage");
    world
        .turn(&["go", "--attach=missing"])
        .refused("junie_input_unreadable");
}

#[test]
fn an_attachment_may_have_any_encoding_but_must_be_text() {
    let world = answering();
    let utf16 = "\u{feff}café"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (bytes, text) in [(b"caf\xe9 ok".to_vec(), "caf\u{fffd} ok"), (utf16, "café")] {
        world.write("a", bytes);
        world.turn(&["go", "--attach=a"]).ok();
        assert_eq!(
            last_task(&world),
            format!("go\n\nAttached: a\n```\n{text}\n```")
        );
    }
    for (bytes, code) in [
        ("a\0b", "junie_input_not_text"),
        ("", "junie_input_empty"),
        ("\u{feff}\r\n", "junie_input_empty"),
    ] {
        world.write("a", bytes);
        world.turn(&["go", "--attach=a"]).refused(code);
        finish(
            &mut world.command(&["run", "go", "--attach=-"]),
            bytes.as_bytes(),
        )
        .refused(code);
    }
}

#[test]
fn a_pipe_is_attached_and_read_to_its_end() {
    let world = answering();
    let (reader, mut writer) = io::pipe().unwrap();
    writer.write_all(b"+one\n").unwrap();
    let mut child = world
        .command(&["run", "Review"])
        .stdin(reader)
        .spawn()
        .unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines();
    assert_eq!(
        stderr.next().unwrap().unwrap(),
        "Attaching stdin to the prompt."
    );
    writer.write_all(b"+two\n").unwrap();
    drop(writer);
    wait(child).ok();
    assert_eq!(last_task(&world), WITH_DIFF);

    let empty = finish(&mut world.command(&["run", "Review"]), b"").ok();
    assert!(last_task(&world) == "Review" && !empty.stderr.contains("stdin"));
}

#[cfg(unix)]
#[test]
fn a_socket_is_attached() {
    let world = answering();
    let (mut ours, theirs) = std::os::unix::net::UnixStream::pair().unwrap();
    ours.write_all(b"+one\n+two\n").unwrap();
    ours.shutdown(std::net::Shutdown::Write).unwrap();
    review(&world, std::os::fd::OwnedFd::from(theirs));
    assert_eq!(last_task(&world), WITH_DIFF);
}

#[test]
fn a_file_is_attached_unless_it_is_empty_or_partly_read() {
    let world = answering();
    let open = |text: &str| {
        world.write("in", text);
        File::open(world.in_project("in")).unwrap()
    };
    review(&world, open("+one\n+two\n"));
    assert_eq!(last_task(&world), WITH_DIFF);
    review(&world, open(""));
    assert_eq!(last_task(&world), "Review");

    let mut tasks = open("a\nb\n");
    tasks.read_exact(&mut [0; 2]).unwrap();
    review(&world, tasks.try_clone().unwrap());
    assert_eq!(last_task(&world), "Review");
    assert_eq!(io::read_to_string(tasks).unwrap(), "b\n");
}

#[test]
fn a_silent_pipe_is_left_alone_and_late_data_fails_the_turn() {
    let world = answering();
    let (reader, mut writer) = io::pipe().unwrap();
    review(&world, reader.try_clone().unwrap());

    world.fake.script(&Script::new().session().hang());
    // Scripts from when this was a warning still name it.
    let args = ["run", "--json", "go", "--fail-on=junie_stdin_ignored"];
    let mut child = world.command(&args).stdin(reader).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    writer.write_all(b"+late\n").unwrap();
    let ran = wait(child);
    assert_eq!(ran.code, Some(1));
    assert!(
        ran.stdout.contains("junie_stdin_ignored") && ran.stdout.contains("--attach -"),
        "{ran:#?}"
    );
}
