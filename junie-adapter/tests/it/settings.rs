//! The user's config file, the flags over it, attachments and stdin.

use std::fs;
use std::io::Write;

use junie_fixtures::{STEP_LIMIT_STREAM, Script};
use serde_json::Value;

use crate::world::{World, finish, wait};

fn write_user_config(world: &World, text: &str) {
    let folder = world.path("home/.config/junie-adapter");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("config.yaml"), text).unwrap();
}

fn result(events: Vec<Value>) -> Value {
    let results: Vec<_> = events
        .into_iter()
        .filter(|event| event["type"] == "result")
        .collect();
    assert_eq!(results.len(), 1);
    results[0]["data"].clone()
}

#[test]
fn the_users_file_lies_under_a_named_one_and_the_flags() {
    let world = World::new(Script::new());
    write_user_config(
        &world,
        "\u{feff}model: mine\r\neffort: LOW\r\nreview: true\r\n",
    );
    world.write(
        "team.json",
        "{ /* ours */ \"effort\": \"medium\", \"model\": \"theirs\", }",
    );
    for args in [
        &["go"][..],
        &["go", "--config=team.json", "--model=flag"],
        &["go", "--no-user-config"],
    ] {
        world.turn(args).ok();
    }
    let runs = world.fake.runs();
    let seen: Vec<_> = runs
        .iter()
        .map(|run| {
            (
                run.flag("--model"),
                run.flag("--effort"),
                run.has_flag("--review"),
            )
        })
        .collect();
    assert_eq!(
        seen,
        [
            (Some("mine"), Some("low"), true),
            (Some("flag"), Some("medium"), true),
            (None, None, false)
        ]
    );
}

#[test]
fn the_rules_and_commands_of_every_file_count() {
    let world = World::new(Script::new());
    write_user_config(&world, "policy: {rules: [{tool: Write, decision: deny}]}");
    world.write(
        "team.yaml",
        "policy: {rules: [{tool: Read, decision: deny}]}",
    );
    let ran = world.turn(&[
        "Create the file `a` containing `x`, and read the file `team.yaml`",
        "--config=team.yaml",
    ]);
    assert_eq!(
        result(ran.ok().events())["denied"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    assert!(!world.in_project("a").exists());
}

#[test]
fn the_users_file_may_end_in_yml_or_json() {
    for name in ["config.yml", "config.json"] {
        let world = World::new(Script::new());
        let file = format!("../home/.config/junie-adapter/{name}");
        world.write(&file, r#"{"policy": {"default": "deny"}}"#);
        let verdict = world.run(&["policy", "check", "--json", "ls"]).ok().json();
        assert_eq!(verdict["decision"], "deny");
        assert_eq!(world.run(&["init", "--json"]).ok().json()["written"], false);
    }
}

#[test]
fn a_broken_user_file_refuses_and_is_named() {
    let world = World::new(Script::new());
    write_user_config(&world, "polciy: {preset: guarded}");
    let ran = world.turn(&["go"]).refused("junie_config_invalid");
    assert!(ran.stderr.contains("config.yaml") && ran.stderr.contains("`policy`"));
    assert_eq!(result(ran.events())["status"], "refused");
}

#[test]
fn the_command_to_continue_repeats_every_flag_that_lasts() {
    let world = World::new(Script::new());
    world.write("notes.txt", "x");
    world.write("team.yaml", "effort: low");
    let flags = "--config team.yaml --state-dir state --permission-mode plan --preset guarded --fail-on junie_tool_denied --fail-on junie_empty_result --max-tool-calls 9 --no-history";
    let args = format!("run go --session s --attach notes.txt {flags}");
    let ran = world.run(&args.split(' ').collect::<Vec<_>>()).ok();
    assert_eq!(
        ran.stderr.lines().last().unwrap(),
        format!("Continue: junie-adapter run --session s {flags} \"…\"")
    );
}

#[test]
fn attachments_follow_the_prompt_within_its_limit() {
    let world = World::new(Script::new().session_with_id("x").finish("ok"));
    world.write("a.txt", "\u{feff}one\r\ntwo\r\n");
    let ran = finish(
        &mut world.command(&["run", "--json", "Review", "--attach=a.txt", "--attach=-"]),
        b"+three\n",
    );
    assert!(ran.ok().codes(false).is_empty());
    let task = "Review\n\nAttached: a.txt\n```\none\ntwo\n```\n\nAttached: stdin\n```\n+three\n```";
    assert_eq!(world.fake.runs()[0].task.as_deref(), Some(task));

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
fn data_on_stdin_is_reported_and_left_for_its_owner() {
    let world = World::new(Script::new());
    let (mut reader, mut writer) = std::io::pipe().unwrap();
    let run = |args: &[&str]| {
        let mut command = world.command(&[&["run", "--json", "go"], args].concat());
        wait(command.stdin(reader.try_clone().unwrap()).spawn().unwrap())
    };
    assert!(run(&[]).ok().codes(false).is_empty());

    writer.write_all(b"the next line\n").unwrap();
    assert_eq!(run(&[]).ok().codes(false), ["junie_stdin_ignored"]);
    assert_eq!(
        run(&["--fail-on=junie_stdin_ignored"]).codes(true),
        ["junie_stdin_ignored"]
    );
    drop(writer);
    assert_eq!(
        std::io::read_to_string(&mut reader).unwrap(),
        "the next line\n"
    );
}

#[test]
fn a_turn_that_gives_up_fails_on_request_and_can_go_on() {
    let world = World::new(Script::new().stdout(STEP_LIMIT_STREAM));
    let ran = world.turn(&["go", "--fail-on=junie_empty_result"]);
    let result = result(ran.events());
    assert_eq!(
        (ran.code, &result["status"], &result["code"]),
        (Some(1), &"failed".into(), &"junie_empty_result".into())
    );
    assert!(world.stored_id().is_some());
    world
        .turn(&["go", "--fail-on=junie_empty"])
        .refused("junie_config_invalid");
}

#[test]
fn a_refusal_in_direct_mode_has_no_stop() {
    let world = World::new(Script::new());
    let ran = world
        .turn(&["go", "--mode=direct", "--effort=max"])
        .refused("junie_effort_invalid");
    let kinds = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["type"].take());
    assert_eq!(kinds.collect::<Vec<_>>(), ["error", "result", "exit"]);
}

#[test]
fn a_check_that_could_not_fail_is_refused() {
    let world = World::new(Script::new());
    world.write("schema.json", "{}");
    for flags in [
        &["--verify= "][..],
        &["--mode=direct", "--output-schema=schema.json"],
        &["--mode=direct", "--max-session-cost-usd=1"],
    ] {
        world
            .run(&[&["run", "go"], flags].concat())
            .refused("junie_config_invalid");
    }
}
