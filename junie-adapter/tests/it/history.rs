//! What turns record, and what `sessions show` makes of it.

use std::fs;
use std::path::PathBuf;

use junie_fixtures::{Place, Script, ToolCall, files_containing, wait_until};
use serde_json::{Value, json};

use crate::sessions::{json_lines, listed};
use crate::world::{KEY, World};

const SESSION: &str = "{\"type\":\"session\",\"sessionId\":\"s-1\"}\n";

fn root(world: &World) -> PathBuf {
    world.path("my state/caches/adapter-junie/sessions/s")
}

fn recorded(world: &World) -> Vec<Value> {
    json_lines(&world.run(&["sessions", "show", "s", "--json"]).ok().stdout)
}

fn costing(cost: f64) -> Script {
    let usage = json!([{"model": "m", "calls": 1, "cost": cost}]);
    let result = json!({"type": "result", "result": "Private answer.", "errorCode": usage});
    Script::new().stdout(format!("{SESSION}{result}\n"))
}

#[test]
fn the_history_holds_the_events_of_run_with_the_prompt_and_verdicts_and_no_key() {
    let script = Script::new()
        .session()
        .echo_env("JUNIE_API_KEY", Place::Step);
    let world = World::new(
        script
            .tool(ToolCall::bash(&format!("echo {KEY}")))
            .finish(KEY),
    );
    world.write(
        "c.yaml",
        "policy: {rules: [{tool: Bash, decision: deny, reason: Not here}]}",
    );
    let mut events = world
        .turn(&["--config=c.yaml", &format!("Use {KEY}")])
        .ok()
        .events();
    events.retain(|event| event["type"] != "operation");

    let is_own = |record: &Value| record["type"] == "turn" || record["type"] == "verdict";
    let (own, recorded): (Vec<_>, Vec<_>) = recorded(&world).into_iter().partition(is_own);
    assert_eq!(recorded, events);
    assert_eq!(own[0]["data"]["prompt"], "Use [REDACTED]");
    assert_eq!(
        json!([own[1]["data"]["tool"], own[1]["data"]["decision"]]),
        json!(["Bash", "deny"])
    );
    assert!(files_containing(root(&world), KEY).is_empty());
    assert!(
        world
            .run(&["sessions", "show", "s"])
            .ok()
            .stdout
            .contains("Not here")
    );
}

#[test]
fn show_draws_each_turn_as_run_did() {
    let world = World::new(Script::new());
    fs::create_dir_all(root(&world)).unwrap();
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/sessions/records");
    for name in ["history.jsonl", "summary.json"] {
        fs::copy(PathBuf::from(sample).join(name), root(&world).join(name)).unwrap();
    }
    let shown = world.run(&["sessions", "show", "s"]).ok();
    assert_eq!(shown.stderr, "");
    insta::assert_snapshot!(shown.stdout);

    let fields = [
        "firstPrompt",
        "turns",
        "lastStatus",
        "costUsd",
        "costIsPartial",
    ];
    assert_eq!(
        listed(&world, &fields),
        json!([["Say hello", 4, "failed", 0.75, true]])
    );
    assert!(
        world
            .run(&["sessions", "list"])
            .ok()
            .stdout
            .contains("  4      failed  $0.75+  ")
    );
    world
        .run(&["sessions", "show", "other"])
        .refused("junie_session_not_found");
}

#[test]
fn without_history_the_totals_still_keep_a_cost_limit() {
    let world = World::new(costing(0.5));
    world.write("c.yaml", "{history: false, limits: {maxSessionCostUsd: 1}}");
    let turn = || world.turn(&["--config=c.yaml", "Private prompt"]);
    turn().ok();
    world.fake.script(&costing(0.5).exit(1));
    assert_eq!(turn().code, Some(1));
    turn().refused("junie_cost_limit");

    assert!(files_containing(root(&world), "Private").is_empty());
    assert!(recorded(&world).is_empty());
    let fields = ["firstPrompt", "turns", "lastStatus", "costUsd"];
    assert_eq!(listed(&world, &fields), json!([[null, 2, "failed", 1.0]]));
}

#[test]
fn a_history_that_cannot_be_written_fails_a_turn_only_on_request() {
    let world = World::new(Script::new());
    fs::create_dir_all(root(&world).join("history.jsonl")).unwrap();
    assert_eq!(
        world.turn(&["go"]).ok().codes(false),
        ["junie_history_failed"]
    );
    let strict = world.turn(&["--fail-on=junie_history_failed", "go"]);
    assert_eq!(strict.codes(true), ["junie_history_failed"]);
}

#[test]
fn a_failed_first_turn_is_recovered_and_stored_only_after_a_success() {
    let world = World::new(Script::new().agent().exit(3));
    let failed = world.turn(&["Remember the word heron"]);
    assert!(failed.stdout.contains("--recover"), "{failed:?}");
    assert_eq!(world.turn(&["--recover", "go"]).code, Some(1));
    assert_eq!(world.stored_id(), None);

    world.fake.script(&Script::new());
    assert!(
        world
            .turn(&["--recover", "What word?"])
            .ok()
            .stdout
            .contains("heron")
    );
    assert_eq!(world.stored_id(), world.fake.runs()[0].session_id);
    assert_eq!(listed(&world, &["recoverable"]), json!([[false]]));
}

#[test]
fn a_killed_turn_keeps_its_steps_and_its_conversation() {
    let world = World::new(Script::new().session().step("Opened file", "a.txt").hang());
    let mut adapter = world
        .command(&["run", "--session=s", "go"])
        .spawn()
        .unwrap();
    let state = || listed(&world, &["lastStatus", "recoverable"]);
    let shown = || world.run(&["sessions", "show", "s"]).stdout;
    wait_until("the step is recorded", || {
        shown().contains("a.txt") && state() == json!([["running", true]])
    });
    assert!(shown().contains("still running"));
    adapter.kill().unwrap();
    adapter.wait().unwrap();
    wait_until("the lock is free", || state() == json!([["killed", true]]));

    world.fake.script(&Script::new());
    world.turn(&["--recover", "go"]).ok();
    assert_eq!(world.stored_id(), world.fake.runs()[0].session_id);
    assert!(shown().contains("no recorded end"));
}
