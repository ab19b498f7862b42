//! Questions to a `serve` host, through the real relay.

use junie_fixtures::{Script, ToolCall};
use serde_json::{Value, json};

use crate::server::Server;
use crate::world::{KEY, World};

fn writing(names: &[&str]) -> Script {
    let calls = names.iter().map(|name| ToolCall::write(name, KEY));
    Script::new()
        .ask_as_allow()
        .session()
        .tools_in_parallel(calls)
}

/// A server whose policy asks about each write, with a turn under way.
fn asking<'w>(world: &'w World, on_ask: &str, limits: Value) -> Server<'w> {
    let rules = json!([{"tool": "Write", "decision": "ask", "reason": "sure?"}]);
    // The writes hold the key, which would fail a turn that has snapshots.
    let config =
        json!({"policy": {"rules": rules, "onAsk": on_ask}, "limits": limits, "snapshots": false});
    let mut server = Server::spawn(world);
    server.start(json!({"config": config, "calls": {"approve": true}}));
    assert_eq!(server.next()["type"], "started");
    server.message("go");
    server
}

fn next_question(server: &mut Server<'_>) -> Value {
    loop {
        let line = server.next();
        assert_ne!(line["event"]["type"], "exit");
        if line["type"] == "call" {
            return line;
        }
    }
}

fn result(lines: &[Value]) -> &Value {
    let line = lines.iter().find(|line| line["event"]["type"] == "result");
    &line.unwrap()["event"]["data"]
}

#[test]
fn the_host_decides_each_call_and_anything_but_an_allow_denies() {
    let names = ["allowed", "denied", "garbled", "failed"];
    let world = World::new(writing(&names).finish("ok"));
    let mut server = asking(&world, "ask", json!({}));
    let lines = server.turn_with(|call| {
        let asked = [
            &call["method"],
            &call["toolName"],
            &call["reason"],
            &call["toolInput"]["content"],
        ];
        assert_eq!(asked, ["approve", "Write", "sure?", "[REDACTED]"]);
        match call["toolInput"]["file_path"].as_str().unwrap() {
            "allowed" => Ok(json!({"decision": "allow"})),
            "denied" => Ok(json!({"decision": "deny"})),
            "garbled" => Ok(json!({"decision": "yes"})),
            _ => Err("no card"),
        }
    });
    assert_eq!(
        names.map(|name| world.in_project(name).exists()),
        [true, false, false, false]
    );
    assert_eq!(result(&lines)["denied"].as_array().unwrap().len(), 3);
    server.stop();
}

#[test]
fn an_answer_for_the_session_outlives_the_server() {
    let world = World::new(writing(&["a"]).finish("ok"));
    let mut questions = 0;
    for _ in 0..2 {
        let mut server = asking(&world, "ask", json!({}));
        server.turn_with(|_| {
            questions += 1;
            Ok(json!({"decision": "allow", "scope": "session"}))
        });
        server.stop();
        std::fs::remove_file(world.in_project("a")).unwrap();
    }
    assert_eq!(questions, 1);
}

#[test]
fn a_slow_person_outlasts_the_hooks_deadline_and_the_turns_clocks() {
    let world = World::new(writing(&["a"]).finish("ok"));
    let mut server = asking(
        &world,
        "ask",
        json!({"turnTimeout": "8s", "idleTimeout": "6s"}),
    );
    let lines = server.turn_with(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10_500));
        Ok(json!("allow"))
    });
    assert_eq!(result(&lines)["status"], "completed", "{lines:#?}");
    assert_eq!(world.fake.runs()[0].hooks[1].answer["decision"], "allow");
    server.stop();
}

#[test]
fn silence_denies_and_on_ask_deny_never_asks() {
    let world = World::new(writing(&["a"]).finish("ok"));
    let mut server = asking(&world, "ask", json!({"approvalTimeout": "200ms"}));
    let id = next_question(&mut server)["id"].take();
    let lines = server.turn_with(|_| unreachable!());
    assert!(
        lines.contains(&json!({"type": "withdrawn", "id": id})),
        "{lines:#?}"
    );
    assert_eq!(result(&lines)["status"], "completed");
    server.stop();

    let mut server = asking(&world, "deny", json!({}));
    server.turn_with(|_| unreachable!());
    assert!(!world.in_project("a").exists());
    server.stop();
}

#[test]
fn a_cancel_denies_even_to_a_junie_that_is_slow_to_die() {
    let script = Script::new().ignore_signals().session();
    let world = World::new(script.tool(ToolCall::write("a", "x")).exit(130));
    let mut server = asking(&world, "ask", json!({}));
    next_question(&mut server);
    server.send(json!({"type": "interrupt"}));
    assert_eq!(
        result(&server.turn_with(|_| unreachable!()))["status"],
        "cancelled"
    );
    // On Windows no Junie lives to hear the answer.
    assert!(cfg!(windows) || world.fake.runs()[0].hooks[1].answer["decision"] == "deny");
    assert!(!world.in_project("a").exists());
    server.stop();
}

#[test]
fn a_question_that_junie_abandons_fails_the_turn_however_it_goes_on() {
    let impatient = || writing(&["a"]).abandon_hooks_after(std::time::Duration::from_secs(1));
    for script in [
        impatient().hang(),
        impatient().finish("ok"),
        impatient().skip_stop().finish("ok"),
    ] {
        let world = World::new(script);
        let mut server = asking(&world, "ask", json!({}));
        next_question(&mut server);
        let lines = server.turn_with(|_| unreachable!());
        assert_eq!(result(&lines)["code"], "junie_gate_bypassed", "{lines:#?}");
        server.stop();
    }
}

#[test]
fn a_host_can_allow_a_kind_and_give_a_reason() {
    let calls = ["git push origin a", "git push origin b", "git push -f"].map(ToolCall::bash);
    let script = calls
        .into_iter()
        .fold(Script::new().session(), Script::tool);
    let world = World::new(script.finish("ok"));
    let mut server = Server::spawn(&world);
    server.start(json!({"config": {"policy": {"preset": "guarded"}}, "calls": {"approve": true}}));
    assert_eq!(server.next()["type"], "started");
    server.message("go");
    let mut kinds = Vec::new();
    let lines = server.turn_with(|call| {
        kinds.push(call["kind"].clone());
        Ok(match call["kind"] == "git push" {
            true => json!({"decision": "allow", "scope": "kind"}),
            false => json!({"decision": "deny", "reason": "use a branch"}),
        })
    });
    assert_eq!(kinds, ["git push", "git push -f"]);
    assert_eq!(
        result(&lines)["denied"][0]["reason"],
        "a person denied this, and said: use a branch"
    );
    server.stop();
}
