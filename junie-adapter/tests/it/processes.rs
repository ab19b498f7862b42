//! Signals, crashes, rivals, floods and direct mode.

use std::process::Child;

use junie_fixtures::{Script, files_containing, is_alive, wait_until};

#[cfg(unix)]
use crate::world::{BIN, signal};
use crate::world::{KEY, World, finish, interrupt, spawn, wait};

/// Starts a turn of the session `s`, and returns once the script has made the file `ready`.
pub(crate) fn start(world: &World, args: &[&str]) -> Child {
    let child = spawn(&mut world.command(&[&["run", "--session=s", "go"], args].concat()));
    wait_until("Junie is at work", || world.in_project("ready").exists());
    std::fs::remove_file(world.in_project("ready")).unwrap();
    child
}

fn busy() -> Script {
    Script::new()
        .session()
        .setsid_descendant()
        .touch("ready")
        .hang()
}

fn family(world: &World) -> Vec<u32> {
    let run = world.fake.runs().pop().unwrap();
    [vec![run.pid], run.descendants].concat()
}

#[test]
fn a_signal_cancels_cleanly() {
    let ways: &[fn(&Child)] = &[
        interrupt,
        #[cfg(unix)]
        |child| signal(child, "TERM"),
    ];
    for cancel in ways {
        let world = World::new(busy());
        let child = start(&world, &["--json"]);
        cancel(&child);
        let ran = wait(child);
        assert_eq!(
            (ran.code, ran.codes(true), world.stored_id()),
            (Some(130), vec![], None)
        );
        assert!(cfg!(windows) || world.fake.runs()[0].signals == [2]);
        assert!(!family(&world).into_iter().any(is_alive));
    }
}

// Windows ends Junie at once, so there is no wait to cut short.
#[cfg(unix)]
#[test]
fn impatience_skips_no_clean_up() {
    let world = World::new(
        Script::new()
            .session()
            .ignore_signals()
            .touch("ready")
            .hang(),
    );
    world.write("quick.yaml", "limits: {cancelGrace: 100ms}");
    let child = start(&world, &["--config=quick.yaml"]);
    signal(&child, "INT");
    wait_until("Junie has the first signal", || {
        !world.fake.runs()[0].signals.is_empty()
    });
    signal(&child, "INT");
    let ran = wait(child);
    assert!(
        ran.code == Some(130) && ran.stderr.contains("Cancelled after"),
        "{ran:?}"
    );
    assert!(files_containing(world.path("my state"), KEY).is_empty());
}

#[test]
fn junie_does_not_outlive_a_killed_adapter() {
    let world = World::new(Script::new());
    world.turn(&["Remember the word heron"]).ok();
    let id = world.stored_id();
    world.fake.script(&busy());
    let mut child = start(&world, &[]);
    child.kill().unwrap();
    child.wait().unwrap();
    wait_until("Junie and its tools have gone", || {
        !family(&world).into_iter().any(is_alive)
    });

    world.fake.script(&Script::new());
    assert_eq!(world.stored_id(), id);
    assert!(world.turn(&["What word?"]).ok().stdout.contains("heron"));
}

#[test]
fn a_second_process_finds_the_session_busy() {
    let world = World::new(
        Script::new()
            .session()
            .touch("ready")
            .wait_for("go on")
            .finish("ok"),
    );
    let first = start(&world, &[]);
    assert_eq!(
        world
            .turn(&["go"])
            .refused("junie_session_busy")
            .codes(true),
        ["junie_session_busy"]
    );
    world
        .run(&["sessions", "remove", "s"])
        .refused("junie_session_busy");
    world.write("go on", "");
    wait(first).ok();
    assert_eq!(world.stored_id(), world.fake.runs()[0].session_id);
}

#[test]
fn a_reader_that_leaves_stops_junie() {
    let world = World::new(
        Script::new()
            .session()
            .touch("ready")
            .steps(1_000_000)
            .finish("ok"),
    );
    let mut child = start(&world, &["--json"]);
    drop(child.stdout.take());
    assert_eq!((wait(child).code, world.stored_id()), (Some(130), None));
    assert!(files_containing(world.path("my state"), KEY).is_empty());
}

// Windows has no limit on file sizes to stand in for a full disk.
#[cfg(unix)]
#[test]
fn a_disk_that_takes_no_more_loses_no_id() {
    let world = World::new(Script::new());
    world.turn(&["Remember the word heron"]).ok();
    let id = world.stored_id();
    world.write("rules.md", "Be brief.");
    let no_room =
        "trap '' XFSZ; ulimit -f 0; exec \"$0\" run --session=s --system-prompt-file=rules.md go";
    finish(world.program("sh").args(["-c", no_room, BIN]), b"").refused("junie_state_io");
    assert_eq!(world.stored_id(), id);
    assert!(world.turn(&["What word?"]).ok().stdout.contains("heron"));
}

#[test]
fn direct_mode_resumes_only_what_a_stream_began() {
    let world = World::new(Script::new());
    let direct = |session: &str, prompt: &str| {
        world.run(&["run", "--mode=direct", "--session", session, prompt])
    };
    let first = direct("d", "Reply with the word hello").ok();
    assert!(
        first.stdout.contains("hello")
            && first
                .stderr
                .contains("junie_direct_session_id_unobservable"),
        "{first:?}"
    );
    assert!(!first.stderr.contains("Continue:"));
    direct("d", "go").refused("junie_session_not_resumable");

    world.turn(&["Remember the word heron"]).ok();
    assert!(direct("s", "What word?").ok().stdout.contains("heron"));
    let mut from_stdin = world.command(&["run", "--mode=direct", "--session=s", "-"]);
    finish(&mut from_stdin, &[b'x'; 40_000]).refused("junie_prompt_too_large");
}

#[test]
fn direct_mode_keeps_junies_text_out_of_the_events() {
    let ran = World::new(Script::new())
        .turn(&[
            "--mode=direct",
            "--sandbox=off",
            "Reply with the word hello",
        ])
        .ok();
    let kind = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["type"].take();
    assert_eq!(
        ran.stdout.lines().map(kind).collect::<Vec<_>>(),
        ["init", "error", "result", "exit"]
    );
    assert!(ran.stderr.contains("hello"));
}

// The figures come from `/proc`.
#[cfg(target_os = "linux")]
mod memory {
    use super::*;

    /// Leaves out the program's own code, of which a debug build maps 25 MiB or more.
    fn peak_mib(child: &Child) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let kib = |name: &str| -> u64 {
            let value = status.lines().find_map(|line| line.strip_prefix(name));
            let number = value.unwrap().trim_end_matches("kB");
            number.trim().parse().unwrap()
        };
        (kib("VmHWM:") - kib("RssFile:")) / 1024
    }

    #[test]
    fn a_flood_on_stderr_costs_little() {
        let script = Script::new()
            .session()
            .stderr_megabytes(500)
            .touch("ready")
            .wait_for("go on")
            .finish("ok");
        let world = World::new(script);
        let child = start(&world, &["--json"]);
        let peak = peak_mib(&child);
        world.write("go on", "");
        wait(child).ok();
        assert!(peak < 16, "{peak} MiB");
    }

    #[test]
    fn a_slow_reader_slows_junie() {
        let world = World::new(
            Script::new()
                .session()
                .touch("ready")
                .steps(20_000)
                .touch("flooded")
                .finish("ok"),
        );
        let child = start(&world, &["--json"]);
        let junie = world.fake.runs()[0].pid;
        let written = || std::fs::read_to_string(format!("/proc/{junie}/io")).unwrap_or_default();
        wait_until("Junie writes no more", || {
            let before = written();
            std::thread::sleep(std::time::Duration::from_millis(300));
            written() == before
        });
        assert!(!world.in_project("flooded").exists());
        let peak = peak_mib(&child);
        assert!(peak < 16, "{peak} MiB");
        assert!(wait(child).ok().events().len() > 40_000);
    }
}
