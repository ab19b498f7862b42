//! Questions to a person at a Windows console.

use junie_fixtures::{Helper, Script, ToolCall, own_console};

use crate::world::{BIN, Ran, World, finish};

const ASKING: &str = "policy: {rules: [{tool: Write, decision: ask}]}";

fn writing(names: &[&str], limits: &str) -> World {
    let calls = names.iter().map(|name| ToolCall::write(name, "x"));
    let world = World::new(
        calls
            .fold(Script::new().session(), Script::tool)
            .finish("ok"),
    );
    world.write("c.yaml", format!("{ASKING}\nlimits: {{{limits}}}"));
    world
}

fn run(world: &World, person: impl FnOnce(Helper) -> Helper) -> Ran {
    let started = Helper::new().start_at_console(&[BIN, "run", "--config=c.yaml", "go"]);
    finish(
        own_console(&mut world.adopt(person(started).command())),
        b"",
    )
}

/// Keys that come before the question are thrown away, so the test waits for it.
fn asked_about(helper: Helper, name: &str) -> Helper {
    helper.see(&format!("file_path: {name}"))
}

#[test]
fn keys_answer_one_question_each() {
    let answers = [
        ("corrected", "n\u{8}y\r"),
        ("refused", "no\ry\r"),
        ("garbled", "éy\rn\r"),
        ("ended", "y\u{1a}"),
    ];
    let names = answers.map(|(name, _)| name);
    let world = writing(&names, "");
    let answer = |helper, (name, keys)| asked_about(helper, name).type_keys(keys);
    run(&world, |helper| answers.into_iter().fold(helper, answer)).ok();
    assert_eq!(
        names.map(|name| world.in_project(name).exists()),
        [true, false, false, false]
    );
}

#[test]
fn half_an_answer_runs_out_and_does_not_answer_the_next_question() {
    let world = writing(&["first", "second"], "approvalTimeout: 3s");
    run(&world, |helper| {
        let half = asked_about(helper, "first").type_keys("n");
        asked_about(half, "second").type_keys("y\r")
    })
    .ok();
    assert_eq!(
        ["first", "second"].map(|name| world.in_project(name).exists()),
        [false, true]
    );
}
