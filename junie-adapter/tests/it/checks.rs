//! `--output-schema` and `--verify`, from the command line to Junie's `Stop` and back.

use std::fs;

use junie_fixtures::{Attempt, Helper, Script, ToolCall};
use serde_json::json;

use crate::world::{KEY, World};

const SCHEMA: &str = "--output-schema=schema.json";

/// Tests that pass once the file `fixed` exists.
fn verify_flag() -> String {
    let logged = Helper::new().append("runs", ".").append_env("env.log");
    let tests = logged
        .only_if_missing("fixed")
        .eprint("1 test failed\n")
        .exit(1);
    format!("--verify={}", tests.line())
}

fn attempting(script: Script, attempts: impl IntoIterator<Item = Attempt>) -> World {
    let world = World::new(script.session().finish_in_attempts(attempts));
    world.write(
        "schema.json",
        json!({"type": "object", "required": ["approved"]}).to_string(),
    );
    world
}

/// Why Junie was sent back, each time.
fn objections(world: &World) -> Vec<String> {
    let hooks = world.fake.runs().remove(0).hooks;
    let stops = hooks.iter().filter(|call| call.event == "Stop");
    stops
        .filter_map(|call| call.answer["reason"].as_str().map(str::to_owned))
        .collect()
}

fn verify_runs(world: &World) -> usize {
    fs::read(world.in_project("runs")).unwrap().len()
}

#[test]
fn a_wrong_answer_is_mended_and_stdout_is_the_json_alone() {
    let answers = [
        r#"{"fine": true}"#,
        "See [1].\n```json\n{\"approved\": true}\n```\n### Changes",
    ];
    let world = attempting(Script::new(), answers.map(Attempt::answer));
    assert_eq!(
        world.run(&["run", "go", SCHEMA]).ok().json(),
        json!({"approved": true})
    );
    assert!(
        world.fake.runs()[0]
            .guidelines
            .as_ref()
            .unwrap()
            .contains(r#""approved""#)
    );
    assert!(
        matches!(&objections(&world)[..], [reason] if reason.contains("is a required property"))
    );

    let events = world.turn(&["go", SCHEMA]).ok().events();
    let result = events.iter().find(|event| event["type"] == "result");
    assert_eq!(result.unwrap()["data"]["output"], json!({"approved": true}));
}

#[test]
fn an_answer_that_stays_wrong_fails_and_the_session_can_go_on() {
    for (script, send_backs) in [(Script::new(), 3), (Script::new().skip_stop(), 0)] {
        let world = attempting(script, [Attempt::answer("Looks good.")]);
        let ran = world.run(&["run", "go", "--session=s", SCHEMA]);
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), ""));
        assert!(
            ran.stderr.contains("error[junie_output_invalid]"),
            "{ran:#?}"
        );
        assert_eq!(objections(&world).len(), send_backs);
        assert!(world.stored_id().is_some());
    }
}

#[test]
fn a_bad_schema_starts_no_turn() {
    let world = World::new(Script::new());
    for schema in [r#"{"type": "thing"}"#, r#"{"$ref": "other.json"}"#] {
        world.write("schema.json", schema);
        world
            .turn(&["go", SCHEMA])
            .refused("junie_output_schema_invalid");
    }
    assert!(world.fake.runs().is_empty());
}

#[test]
fn a_failing_command_sends_junie_back_and_gets_no_key() {
    let fix = Attempt::answer("fixed").after(ToolCall::write("fixed", ""));
    let world = attempting(Script::new(), [Attempt::answer("done"), fix]);
    assert_eq!(
        world.turn(&["go", &verify_flag()]).ok().codes(false),
        ["junie_stop_blocked"]
    );
    assert!(matches!(&objections(&world)[..], [reason] if reason.ends_with("\n1 test failed")));
    assert_eq!(verify_runs(&world), 2);

    let env = fs::read_to_string(world.in_project("env.log")).unwrap();
    let home = format!("HOME={}", world.fake.runs()[0].env["HOME"]);
    assert!(
        env.lines().any(|line| line == home) && !env.contains(KEY),
        "{env}"
    );
}

#[test]
fn the_adapter_has_the_last_word() {
    for (script, runs) in [(Script::new(), 9), (Script::new().skip_stop(), 1)] {
        let world = attempting(script, [Attempt::answer("done")]);
        let ran = world.turn(&["go", &verify_flag()]);
        assert_eq!(
            (ran.code, ran.codes(true)),
            (Some(1), vec!["junie_verify_failed".to_owned()])
        );
        assert_eq!(verify_runs(&world), runs);
        assert!(world.stored_id().is_some());
    }

    let fixing = Script::new().session().tool(ToolCall::write("fixed", ""));
    let undoing = ToolCall::bash(&Helper::new().remove("fixed").line());
    let world = World::new(fixing.finish("done").tool(undoing));
    assert_eq!(
        world.turn(&["go", &verify_flag()]).codes(true),
        ["junie_verify_failed"]
    );
}

#[test]
fn every_line_of_a_command_counts_or_it_is_refused() {
    let world = attempting(Script::new().skip_stop(), [Attempt::answer("done")]);
    let code = match cfg!(windows) {
        true => "junie_config_invalid",
        false => "junie_verify_failed",
    };
    assert_eq!(
        world.turn(&["go", "--verify=echo\nexit 1"]).codes(true),
        [code]
    );
    world.turn(&["go", "--verify=exit 0\n"]).ok();
}

#[test]
fn a_quoted_example_is_never_printed_as_the_answer() {
    let example = "An approval is:\n```json\n{\"approved\": true}\n```\nMy verdict:\n";
    let answering = |last: &str| {
        attempting(
            Script::new(),
            [Attempt::answer(&format!("{example}{last}"))],
        )
    };
    let ran = answering(r#"{"approved": false}"#).run(&["run", "go", SCHEMA]);
    assert_eq!(ran.ok().json(), json!({"approved": false}));
    for last in [
        r#"{"rejected": true}"#,
        "```json\n{\"approved\": false}\n```",
    ] {
        let world = answering(last);
        let ran = world.run(&["run", "go", SCHEMA]);
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), ""), "{last}");
        assert!(
            ran.stderr.contains("error[junie_output_invalid]"),
            "{ran:#?}"
        );
        assert_eq!(objections(&world).len(), 3);
    }
}

/// To list all that is wrong with the deep answer would take terabytes.
#[test]
fn a_recursive_schema_gives_its_reasons_only_where_they_are_cheap() {
    let branch = |name: &str| json!({"required": [name], "properties": {"next": {"$ref": "#"}}});
    let schema = json!({"type": "object", "oneOf": [branch("a"), branch("b"), branch("c")]});
    for (depth, reason) in [(1, "'oneOf'"), (30, "too complex to say where")] {
        let answer = format!(
            "{}0{}",
            r#"{"a":1,"next":"#.repeat(depth),
            "}".repeat(depth)
        );
        let world = attempting(Script::new().skip_stop(), [Attempt::answer(&answer)]);
        world.write("schema.json", schema.to_string());
        let ran = world.run(&["run", "go", SCHEMA]);
        assert!(
            ran.code == Some(1) && ran.stderr.contains(reason),
            "{ran:#?}"
        );
    }
}

#[test]
fn checks_alone_need_no_hooks() {
    let script = Script::new()
        .skip_hooks()
        .session()
        .tool(ToolCall::read("schema.json"));
    let world = World::new(script.finish(r#"{"approved": true}"#));
    world.write("schema.json", "{}");
    world.turn(&["go", SCHEMA, "--preset=none"]).ok();
}

#[cfg(unix)]
#[test]
fn a_deleted_socket_fails_the_turn() {
    let script = Script::new()
        .session()
        .tool(ToolCall::bash(r#"rm "$HOME"/../gate/socket"#));
    let world = World::new(script.tool(ToolCall::write("a", "")).finish("done"));
    let ran = world.turn(&["go", "--max-tool-calls=9", "--sandbox=off"]);
    assert_eq!(
        (ran.code, ran.codes(true)),
        (Some(1), vec!["junie_gate_unavailable".to_owned()])
    );
}

#[test]
fn every_verify_command_must_pass() {
    let world = attempting(Script::new().skip_stop(), [Attempt::answer("done")]);
    let ran = world.turn(&["go", "--verify=exit 3", "--verify=exit 0"]);
    assert_eq!(ran.codes(true), ["junie_verify_failed"]);
    assert!(
        ran.stdout.contains("`exit 3` failed with status 3"),
        "{ran:#?}"
    );
}
