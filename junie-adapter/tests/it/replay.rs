use junie_fixtures::{EDIT_STREAM, SIGNED_OUT_STREAM, Script};

use crate::world::{Ran, World, finish, wait};

fn replay(stream: &str, args: &[&str]) -> Ran {
    let world = World::new(Script::new());
    finish(
        &mut world.command(&[&["replay", "-"], args].concat()),
        stream.as_bytes(),
    )
}

#[test]
fn it_shows_a_turn_on_the_transcripts_clock() {
    let (edit, signed_out) = (
        replay(EDIT_STREAM, &[]).ok(),
        replay(SIGNED_OUT_STREAM, &[]),
    );
    assert_eq!((signed_out.code, signed_out.stdout.as_str()), (Some(1), ""));
    insta::assert_snapshot!(format!(
        "{}--- stdout\n{}--- signed out\n{}",
        edit.stderr, edit.stdout, signed_out.stderr
    ));
}

#[test]
fn it_gives_the_messages_of_a_live_turn() {
    let messages = |ran: Ran| -> Vec<_> {
        ran.events()
            .into_iter()
            .filter(|event| event["type"] == "message")
            .collect()
    };
    let live = World::new(Script::new().stdout(EDIT_STREAM))
        .turn(&["go"])
        .ok();
    let live = messages(live);
    assert_eq!(
        (live.len(), messages(replay(EDIT_STREAM, &["--json"]))),
        (10, live)
    );
}

#[test]
fn an_empty_or_cut_transcript_fails_and_a_missing_one_is_refused() {
    assert_eq!(
        replay("", &["--json"]).codes(true),
        ["junie_protocol_empty_stream"]
    );
    let cut = &EDIT_STREAM[..EDIT_STREAM.len() - 20];
    assert_eq!(replay(cut, &["--json"]).code, Some(1));
    World::new(Script::new())
        .run(&["replay", "missing"])
        .refused("junie_input_unreadable");
}

#[test]
fn only_a_failed_sign_in_gets_advice_about_the_key() {
    for (message, is_sign_in) in [
        ("401 Unauthorized", true),
        ("Cannot edit UnauthorizedHandler.kt", false),
    ] {
        let ran = replay(&format!(r#"{{"type":"error","message":"{message}"}}"#), &[]);
        assert_eq!(ran.stderr.contains("JUNIE_API_KEY"), is_sign_in, "{ran:?}");
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let world = World::new(Script::new());
    world.write("stream", EDIT_STREAM);
    let commands: [&[&str]; 5] = [
        &["replay", "stream", "--json"],
        &["replay", "stream"],
        &["schema"],
        &["scrub", "stream", "--format=text"],
        &["run", "go"],
    ];
    for args in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = wait(world.command(args).stdout(writer).spawn().unwrap()).ok();
        assert!(!ran.stderr.contains("error"), "{ran:?}");
    }
}

// Only Linux has `/dev/full`.
#[cfg(target_os = "linux")]
#[test]
fn lost_output_is_a_failure() {
    let world = World::new(Script::new());
    let full = std::fs::File::create("/dev/full").unwrap();
    let ran = wait(world.command(&["run", "go"]).stdout(full).spawn().unwrap());
    assert!(
        ran.code == Some(1) && ran.stderr.contains("junie_output_failed"),
        "{ran:?}"
    );
}
