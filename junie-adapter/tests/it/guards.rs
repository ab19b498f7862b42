//! A guard that is mistyped, skipped or dropped does not go off in silence.

use junie_fixtures::{Script, ToolCall};
use serde_json::{Value, json};

use crate::server::Server;
use crate::world::{Ran, World};

fn turn_with(world: &World, config: &Value) -> Ran {
    world.write("config.json", config.to_string());
    world.turn(&["go", "--config=config.json"])
}

fn guarded() -> Value {
    json!({"policy": {"preset": "guarded"}})
}

#[test]
fn a_guard_that_cannot_be_enforced_refuses_in_a_config_and_in_start() {
    let world = World::new(Script::new());
    for (config, named) in [
        (json!({"polciy": {"preset": "guarded"}}), "`policy`"),
        (json!({"policy": {"prest": "guarded"}}), "preset`"),
        (
            json!({"policy": {"rules": [{"mach": "x", "decision": "allow"}]}}),
            "match`",
        ),
        (
            json!({"policy": {"command": ["./no-such-program"]}}),
            "./no-such-program",
        ),
        (json!({"limits": {"maxToolCall": 3}}), "maxToolCalls`"),
    ] {
        let ran = turn_with(&world, &config);
        assert!(
            ran.code == Some(2) && ran.stderr.contains(named),
            "{ran:#?}"
        );

        let mut server = Server::spawn(&world);
        server.start(json!({"config": config}));
        let line = server.next();
        assert!(
            line["type"] == "refused" && line.to_string().contains(named),
            "{line}"
        );
        server.stop();
    }
    assert!(world.fake.runs().is_empty());
}

#[test]
fn a_junie_that_skips_its_hooks_is_stopped() {
    let working = || {
        Script::new()
            .skip_hooks()
            .session()
            .tool(ToolCall::read("a"))
    };
    for script in [working().hang(), working().finish("ok")] {
        let world = World::new(script);
        let ran = turn_with(&world, &guarded());
        assert_eq!(
            (ran.code, ran.codes(true)),
            (Some(1), vec!["junie_gate_bypassed".to_owned()])
        );
    }
}

#[test]
fn replayed_and_unstamped_steps_prove_nothing() {
    let old_steps = Script::new()
        .replay_on_resume()
        .step_stamped("old", Some(1))
        .step_stamped("any", None);
    let world = World::new(old_steps.agent());
    for _ in 0..2 {
        assert!(turn_with(&world, &guarded()).ok().codes(false).is_empty());
    }
}

#[test]
fn a_turn_without_the_last_turns_policy_warns_once() {
    let world = World::new(Script::new());
    turn_with(&world, &guarded()).ok();
    assert_eq!(
        world
            .turn(&["go", "--reset-settings", "--preset=none"])
            .ok()
            .codes(false),
        ["junie_guard_dropped"]
    );
    assert!(
        world
            .turn(&["go", "--reset-settings", "--preset=none"])
            .ok()
            .codes(false)
            .is_empty()
    );
}

#[test]
fn the_call_past_the_limit_does_not_run_and_fails_the_turn() {
    let two_writes = Script::new()
        .session()
        .tool(ToolCall::write("a", "x"))
        .tool(ToolCall::write("b", "x"));
    for (limit, fatal) in [(1, vec!["junie_tool_limit"]), (2, vec![])] {
        let world = World::new(two_writes.clone().close_with_answer().finish("ok"));
        let ran = turn_with(&world, &json!({"limits": {"maxToolCalls": limit}}));
        assert_eq!(ran.codes(true), fatal);
        assert_eq!(
            ["a", "b"].map(|name| world.in_project(name).exists()),
            [true, limit == 2]
        );
    }
}

#[test]
fn a_missing_sandbox_is_reported_in_the_first_turn_only() {
    let world = World::new(Script::new());
    let warns = || {
        world
            .turn(&["go"])
            .ok()
            .stdout
            .contains("junie_sandbox_off")
    };
    assert_eq!([warns(), warns()], [!junie_sandbox::is_available(), false]);
}
