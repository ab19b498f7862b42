//! The user's config file, and the flags over it.

use std::fs;

use junie_fixtures::{STEP_LIMIT_STREAM, Script, ToolCall};
use serde_json::Value;

use crate::world::World;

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
        &["go", "--no-user-config", "--reset-settings"],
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
fn an_empty_answer_fails_unless_junie_made_its_closing_call() {
    let world = World::new(Script::new().stdout(STEP_LIMIT_STREAM));
    let ran = world.turn(&["go"]);
    let result = result(ran.events());
    assert_eq!(
        (ran.code, &result["status"], &result["code"]),
        (Some(1), &"failed".into(), &"junie_empty_result".into())
    );
    assert!(world.stored_id().is_some());

    let world = World::new(Script::new().session_with_id("x").finish(""));
    let warnings = world.turn(&["go", "--preset=guarded"]).ok().codes(false);
    assert!(warnings.contains(&"junie_empty_result".to_owned()));
    let strict = world.turn(&["go", "--preset=guarded", "--fail-on=junie_empty_result"]);
    assert_eq!(strict.codes(true), ["junie_empty_result"]);
    world
        .turn(&["go", "--fail-on=junie_empty"])
        .refused("junie_config_invalid");
}

#[test]
fn an_empty_config_is_refused() {
    let world = World::new(Script::new());
    for text in ["", "\u{feff}\r\n"] {
        world.write("c.yaml", text);
        world
            .turn(&["go", "--config=c.yaml"])
            .refused("junie_input_empty");
    }
    world.write("c.yaml", "{}");
    world.turn(&["go", "--config=c.yaml"]).ok();
}

#[test]
fn the_permissions_of_a_one_works_config_apply() {
    let script = Script::new()
        .session_with_id("x")
        .tool(ToolCall::write("a", ""));
    let world = World::new(script.finish("ok"));
    for permissions in ["{deny: [Write]}", "{defaultMode: plan}"] {
        world.write(
            "oo.yaml",
            format!("permissions: {permissions}\nadapters: {{junie: {{}}}}"),
        );
        let ran = world.turn(&["go", "--config=oo.yaml"]).ok();
        assert_eq!(result(ran.events())["denied"][0]["tool"], "Write");
        assert!(!world.in_project("a").exists());
    }
}

#[test]
fn a_profile_is_chosen_only_by_a_flag_that_names_one() {
    let world = World::new(Script::new());
    for name in ["a", "b"] {
        let profile =
            r#"{"id": "m", "baseUrl": "http://127.0.0.1:9/v1", "apiType": "OpenAICompletion"}"#;
        world.write(&format!("{name}.json"), profile);
    }
    world.write("c.yaml", "modelProfiles: [a.json]");
    let model = |flags: &[&str]| {
        let events = world
            .run(&[&["run", "--json", "go"], flags].concat())
            .ok()
            .events();
        events[0]["data"]["model"].clone()
    };
    assert_eq!(
        model(&["--model-profile=b.json", "--config=c.yaml"]),
        "custom:b"
    );
    assert_eq!(
        model(&["--model-profile=b.json", "--model=sonnet"]),
        "sonnet"
    );
    assert_eq!(model(&["--config=c.yaml"]), "default");
    for other in ["--model-profile=a.json", "--model=b"] {
        world
            .turn(&["go", "--model-profile=b.json", other])
            .refused("junie_model_invalid");
    }
}
