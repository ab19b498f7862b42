//! The gate, driven through the real hook command by the fake's shell.

use std::fs;

use junie_fixtures::{Helper, Script, ToolCall, copy_program, is_alive, shell, wait_until};
use serde_json::{Value, json};

use crate::processes::start;
use crate::world::{BIN, KEY, Ran, TEMP, World, finish, interrupt, wait};

const WRITE: &str = "Create the file `out.txt` containing `x`";

fn with_policy(script: Script, policy: Value) -> World {
    let world = World::new(script);
    world.write("policy.json", json!({ "policy": policy }).to_string());
    world
}

fn running(helper: Helper) -> Value {
    json!({"command": helper.words()})
}

fn logger() -> Helper {
    Helper::new().append_input("events.log")
}

fn on_input(text: &str) -> Helper {
    Helper::new().only_if_input_has(text)
}

fn turn(world: &World) -> Ran {
    world.turn(&[WRITE, "--config=policy.json"])
}

/// A file that the command has written in its working folder.
fn of_command(world: &World, name: &str) -> String {
    let folder = match junie_sandbox::is_available() {
        true => world.path("my state/caches/adapter-junie/sessions/s/policy"),
        false => world.path("project"),
    };
    fs::read_to_string(folder.join(name)).unwrap()
}

fn logged(world: &World) -> Vec<Value> {
    let log = of_command(world, "events.log");
    serde_json::Deserializer::from_str(&log)
        .into_iter()
        .map(Result::unwrap)
        .collect()
}

fn logged_names(world: &World) -> Vec<Value> {
    logged(world)
        .iter()
        .map(|event| event["hookEventName"].clone())
        .collect()
}

#[test]
fn a_denied_write_does_not_happen_and_the_watcher_learns_why() {
    let rules = json!({"rules": [{"tool": "Write", "match": "\\.txt$", "decision": "deny", "reason": "no notes"}]});
    let world = with_policy(Script::new(), rules);
    for mode in ["--mode=stream", "--mode=direct"] {
        let ran = world
            .run(&["run", WRITE, "--config=policy.json", mode])
            .ok();
        assert!(
            ran.stderr
                .contains("✗ denied Write: no notes\n         `out.txt`"),
            "{ran:?}"
        );
        assert!(!world.in_project("out.txt").exists());
    }
    world
        .run(&[
            "run",
            "Create the file `out.md` containing `x`",
            "--config=policy.json",
        ])
        .ok();
    assert!(world.in_project("out.md").exists());
}

#[test]
fn plan_mode_denies_writes_and_no_policy_means_no_hooks() {
    let world = World::new(Script::new());
    assert_eq!(
        world
            .turn(&[WRITE, "--permission-mode=plan"])
            .ok()
            .codes(false),
        ["junie_tool_denied"]
    );
    assert!(!world.in_project("out.txt").exists());
    world
        .turn(&[WRITE, "--reset-settings", "--preset=none"])
        .ok();
    assert!(world.in_project("out.txt").exists() && world.fake.runs()[1].hooks.is_empty());
}

#[test]
fn ask_reaches_junie_only_if_it_is_passed_on() {
    for (on_ask, told, is_written) in [
        ("pass", "ask", true),
        ("ask", "deny", false),
        ("deny", "deny", false),
    ] {
        let policy = json!({"onAsk": on_ask, "rules": [{"tool": "Write", "decision": "ask", "reason": "sure?"}]});
        let world = with_policy(Script::new().ask_as_allow(), policy);
        turn(&world).ok();
        let answer = &world.fake.runs()[0].hooks[1].answer;
        assert_eq!(
            (
                answer["decision"].as_str(),
                world.in_project("out.txt").exists()
            ),
            (Some(told), is_written)
        );
    }
}

#[test]
fn a_command_sees_each_event_of_the_project_and_no_key() {
    let world = with_policy(Script::new(), running(logger().append_env("env.log")));
    turn(&world).ok();
    assert_eq!(
        logged_names(&world),
        [
            "SessionStart",
            "PreToolUse",
            "PreToolUse",
            "Stop",
            "SessionEnd"
        ]
    );
    let real = |folder: &Value| fs::canonicalize(folder.as_str().unwrap()).unwrap();
    let project = real(&json!(world.path("project")));
    assert!(
        logged(&world)
            .iter()
            .all(|event| event["sessionId"] == "s" && real(&event["cwd"]) == project)
    );
    assert!(!of_command(&world, "env.log").contains(KEY));
    assert!(world.fake.runs()[0].config.as_ref().unwrap()["hooks"]["PermissionRequest"].is_null());
}

#[test]
fn a_stop_hook_sends_junie_back_or_ends_the_task() {
    let once = on_input(r#""stopHookActive":false"#)
        .print(r#"{"decision":"block","reason":"run the tests"}"#);
    let world = with_policy(Script::new(), running(once));
    assert_eq!(turn(&world).ok().codes(false), ["junie_stop_blocked"]);
    assert_eq!(
        world.fake.runs()[0]
            .hook_events()
            .iter()
            .filter(|event| **event == "Stop")
            .count(),
        2
    );

    let end = on_input("stopHookActive").print(r#"{"continue":false,"stopReason":"tests fail"}"#);
    let world = with_policy(Script::new(), running(end));
    let ran = turn(&world);
    assert!(
        ran.code == Some(1) && ran.stdout.contains("tests fail") && world.stored_id().is_none(),
        "{ran:?}"
    );
}

#[test]
fn a_failure_is_only_observed() {
    let world = with_policy(
        Script::new().session().fail("rate limit").exit(1),
        running(logger().print(r#"{"continue":false}"#)),
    );
    assert_eq!(turn(&world).code, Some(1));
    assert_eq!(
        logged_names(&world),
        ["SessionStart", "StopFailure", "SessionEnd"]
    );
    assert_eq!(world.fake.runs()[0].hooks[1].answer, json!({}));
}

#[test]
fn the_session_ends_once_after_a_crash_or_a_cancel() {
    let world = with_policy(Script::new().session().die_by_signal(9), running(logger()));
    assert_eq!(turn(&world).code, Some(1));
    assert_eq!(logged_names(&world), ["SessionStart", "SessionEnd"]);

    let world = with_policy(
        Script::new().session().touch("ready").hang(),
        running(logger()),
    );
    let child = start(&world, &["--config=policy.json"]);
    interrupt(&child);
    wait(child);
    assert_eq!(logged_names(&world), ["SessionStart", "SessionEnd"]);
    assert_eq!(fs::read_dir(world.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_command_that_fails_in_any_way_denies() {
    let on_write = || on_input(r#""Write""#);
    let failing = [
        on_write().exit(1),
        on_write().die_by_signal(9),
        on_write().print("garbage"),
        on_write().print("[]"),
        on_write().print(r#"{"decision":"maybe"}"#),
        on_write().print(r#"{"permit":false}"#),
        on_write().flood(),
        on_write().hang(),
    ];
    let policies = failing.map(running);
    std::thread::scope(|scope| {
        for policy in policies {
            scope.spawn(move || {
                let world = with_policy(Script::new(), policy.clone());
                let ran = turn(&world);
                assert!(
                    ran.stdout.contains("denied Write: ") && !world.in_project("out.txt").exists(),
                    "{policy} {ran:?}"
                );
                assert!(
                    world.fake.runs()[0]
                        .hooks
                        .iter()
                        .all(|call| !call.timed_out)
                );
            });
        }
    });
}

#[test]
fn parallel_calls_do_not_wait_for_each_other() {
    let meet = on_input(r#""Write""#).meet(3);
    let writes = ["a", "b", "c"].map(|name| ToolCall::write(name, "x"));
    let world = with_policy(
        Script::new()
            .session()
            .tools_in_parallel(writes)
            .finish("ok"),
        running(meet),
    );
    assert!(turn(&world).ok().codes(false).is_empty());
    assert!(
        ["a", "b", "c"]
            .iter()
            .all(|name| world.in_project(name).exists())
    );
}

#[test]
fn bad_payloads_and_a_gone_adapter_deny() {
    let allow_all = json!({"rules": [{"tool": ".*", "decision": "allow"}]});
    let world = with_policy(Script::new().session().touch("ready").hang(), allow_all);
    let mut child = start(&world, &["--config=policy.json"]);
    let run = world.fake.runs().pop().unwrap();
    let hook = run.config.unwrap()["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap()
        .to_owned();
    let call = |payload: &str| finish(&mut world.adopt(shell(&hook)), payload.as_bytes());
    let payload = |content: &str| {
        json!({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": content})
            .to_string()
    };

    assert_eq!(call(&payload("x")).json()["decision"], "allow");
    for bad in ["", "{", "[]", "{}", &payload(&"x".repeat(17 << 20))] {
        assert_eq!(call(bad).json()["decision"], "deny");
    }
    child.kill().unwrap();
    child.wait().unwrap();
    wait_until("Junie has gone", || !is_alive(run.pid));
    assert_eq!(call(&payload("x")).code, Some(2));
}

/// `cmd` runs the user's AutoRun commands first, and Junie ignores an answer that is not all JSON.
#[cfg(windows)]
#[test]
fn a_denial_holds_whatever_else_the_shell_prints() {
    let rules = json!({"rules": [{"tool": "Write", "decision": "deny", "reason": "no notes"}]});
    let world = with_policy(Script::new(), rules);
    turn(&world).ok();
    let denial = &world.fake.runs()[0].hooks[1];
    assert_eq!((denial.status, denial.stderr.trim()), (Some(2), "no notes"));
}

#[test]
fn odd_and_long_paths_work_and_a_missing_relay_denies() {
    let script = Script::new()
        .session()
        .tool(ToolCall::write("a", "x"))
        .touch("ready")
        .wait_for("go on");
    let world = with_policy(
        script.tool(ToolCall::write("b", "x")).finish("ok"),
        json!({"rules": [{"tool": ".*", "decision": "allow"}]}),
    );
    let program = world.path(match cfg!(windows) {
        true => "it's (a) & ^b! é.exe",
        false => "it's a \"$HOME\" `x`",
    });
    copy_program(BIN.as_ref(), &program);
    // Windows starts no hook in a folder whose path is over 260 characters.
    let long = world.path(&"long/".repeat(if cfg!(windows) { 10 } else { 40 }));
    fs::create_dir_all(&long).unwrap();

    let mut command = world.program(&program);
    command
        .args(["run", "go", "--config=policy.json", "--state-dir"])
        .arg(&long)
        .env(TEMP, &long);
    let child = command.spawn().unwrap();
    wait_until("the first write is done", || {
        world.in_project("ready").exists()
    });
    // Windows lets a running program be moved, but not removed.
    fs::rename(program, world.path("moved")).unwrap();
    world.write("go on", "");
    wait(child);
    assert_eq!(
        ["a", "b"].map(|name| world.in_project(name).exists()),
        [true, false]
    );
    assert_eq!(world.fake.runs()[0].hooks[1].answer["decision"], "allow");
}

#[cfg(windows)]
#[test]
fn a_sandbox_is_refused_on_windows() {
    let world = World::new(Script::new());
    for mode in ["--sandbox=workspace", "--sandbox=read-only"] {
        world
            .turn(&["go", mode])
            .refused("junie_sandbox_unavailable");
    }
    assert!(world.fake.runs().is_empty());
}

#[test]
fn a_bad_regex_starts_no_turn() {
    let world = with_policy(
        Script::new(),
        json!({"rules": [{"match": "(", "decision": "deny"}]}),
    );
    assert!(
        turn(&world)
            .refused("junie_config_invalid")
            .stderr
            .contains("policy.rules[0].match")
    );
    assert!(world.fake.runs().is_empty());
}

fn pushing() -> World {
    let script = Script::new()
        .session()
        .tool(ToolCall::bash("echo one&& echo two"));
    World::new(
        script
            .tool(ToolCall::bash("git push origin main"))
            .finish("ok"),
    )
}

#[test]
fn the_ending_lists_each_denied_call_with_what_would_allow_it() {
    let ran = pushing().run(&["run", "go", "--preset=guarded"]).ok();
    let list = "Denied:\n  ✗ Bash git push origin main\n    to allow it: the rule {run: \"git push origin main\", decision: allow}\n";
    assert!(
        ran.stderr.contains(list) && !ran.stderr.contains("allowed"),
        "{ran:?}"
    );
}

#[test]
fn verbose_shows_outputs_and_verdicts_and_quiet_only_the_answer() {
    let ran = pushing()
        .run(&["run", "go", "--preset=guarded", "--verbose"])
        .ok();
    for shown in [
        "✓ allowed Bash `echo one&& echo two`",
        "│ two",
        "✗ denied Bash",
    ] {
        assert!(ran.stderr.contains(shown), "{shown} {ran:?}");
    }
    let ran = pushing()
        .run(&["run", "go", "--preset=guarded", "--quiet"])
        .ok();
    assert_eq!((&*ran.stdout, &*ran.stderr), ("ok\n", ""));
    let ran = pushing().run(&["run", "go", "--quiet", "--max-tool-calls=1"]);
    assert!(
        ran.stderr.starts_with("error[junie_tool_limit]") && !ran.stderr.contains("Denied"),
        "{ran:?}"
    );
}
