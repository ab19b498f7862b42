//! A key is planted in every input, and must turn up in no output and no file.

use std::process::Command;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use junie_fixtures::{Helper, Place, Script, ToolCall, files_containing, is_alive, wait_until};
use serde_json::json;

use crate::world::{Ran, World, finish, interrupt, spawn, wait};

/// Only its value gives it away: it has no vendor's shape.
const CANARY: &str = "FAKEcanary/7f3a+91c2=d04e";
const OTHER_PROVIDERS: &str = "FAKEcanary-of-another-provider";

fn spellings() -> Vec<String> {
    let percent = CANARY
        .replace('/', "%2F")
        .replace('+', "%2B")
        .replace('=', "%3D");
    vec![
        CANARY.to_owned(),
        percent,
        BASE64_STANDARD.encode(CANARY),
        OTHER_PROVIDERS.to_owned(),
    ]
}

fn planted(script: impl Fn(Script) -> Script) -> World {
    let mut leaky = Script::new().session_with_id("x");
    for place in [
        Place::Step,
        Place::Stderr,
        Place::StateFile,
        Place::HomeFile,
    ] {
        leaky = leaky.echo_env("JUNIE_API_KEY", place);
    }
    let all = spellings().join(" ");
    let world = World::new(script(
        leaky
            .step(&all, &all)
            .stdout(format!("banner {all}\n"))
            .tool(ToolCall::bash(&format!("true '{all}'"))),
    ));
    world.fake.record(false);
    let log = world.path("tmp/hook.log");
    let log = log.to_str().unwrap();
    let logger = Helper::new().append_input(log).append_env(log);
    let config = json!({
        CANARY: 1,
        "configContent": {"note": all, CANARY: true, "byok": {"openai": CANARY}},
        "policy": {
            "command": logger.words(),
            "rules": [{"tool": "Bash", "decision": "ask", "reason": all}],
        },
        "passEnv": ["ECHO"],
    });
    let servers = json!({"mcpServers": {
        "local": {"command": "x", "args": [all], "env": {"TOKEN": CANARY}},
        "remote": {"url": format!("https://example.invalid/?q={}", spellings()[1]), "headers": {"X": CANARY}},
    }});
    world.write("inputs/config", config.to_string());
    world.write("inputs/mcp", servers.to_string());
    world.write("inputs/rules", &all);
    world
}

fn command(world: &World, args: &[&str]) -> Command {
    let prompt = format!("use {}", spellings().join(" "));
    let inputs = [
        "--config=inputs/config",
        "--mcp-config=inputs/mcp",
        "--system-prompt-file=inputs/rules",
    ];
    let mut command =
        world.command(&[&["run", "--session=s", &prompt], &inputs[..], args].concat());
    command
        .env("JUNIE_API_KEY", CANARY)
        .env("GROK_API_KEY", OTHER_PROVIDERS)
        .env("ECHO", CANARY);
    command
}

#[track_caller]
fn assert_clean(world: &World, ran: &Ran) {
    for spelling in spellings() {
        assert!(
            !ran.stdout.contains(&spelling) && !ran.stderr.contains(&spelling),
            "{ran:#?}"
        );
        for folder in ["my state", "home", "tmp"] {
            assert_eq!(
                files_containing(world.path(folder), &spelling),
                Vec::<std::path::PathBuf>::new()
            );
        }
    }
    assert!(!files_containing(world.path("tmp"), "PreToolUse").is_empty());
}

#[test]
fn after_success_and_failure() {
    let broken = format!("{{\"type\": \"step\", \"name\": {CANARY}\n");
    let endings: [(&dyn Fn(Script) -> Script, i32); 4] = [
        (&|script| script.finish(CANARY), 0),
        (&|script| script.fail(CANARY).exit(1), 1),
        (&|script| script.exit(3), 1),
        (&|script| script.stdout(&broken).hang(), 1),
    ];
    for (ending, code) in endings {
        for view in [&["--json"][..], &[]] {
            let world = planted(ending);
            let ran = finish(&mut command(&world, view), b"");
            assert!(
                ran.code == Some(code) && (ran.stdout.clone() + &ran.stderr).contains("[REDACTED]"),
                "{ran:#?}"
            );
            assert_clean(&world, &ran);
        }
    }
}

#[test]
fn after_a_cancel() {
    let world = planted(|script| script.touch("ready").hang());
    let child = spawn(&mut command(&world, &["--json"]));
    wait_until("Junie is at work", || world.in_project("ready").exists());
    assert!(!files_containing(world.path("my state"), CANARY).is_empty());
    interrupt(&child);
    assert_clean(&world, &wait(child));
}

#[test]
fn after_a_kill_and_then_a_turn_or_a_clean_even_with_a_new_key() {
    for next in [
        &["run", "--session=s", "--reset-settings", "go"][..],
        &["sessions", "clean"],
    ] {
        let world = planted(|script| script.touch("ready").hang());
        world.fake.record(true);
        let mut child = command(&world, &["--json"]).spawn().unwrap();
        wait_until("Junie is at work", || world.in_project("ready").exists());
        child.kill().unwrap();
        let killed = wait(child);
        wait_until("Junie has gone", || !is_alive(world.fake.runs()[0].pid));

        world.fake.script(&Script::new());
        world.run(next).ok();
        assert_clean(&world, &killed);
        // The snapshots beside it have the project's own MCP config, without the key.
        let sessions = world.path("my state/caches/adapter-junie/sessions");
        assert!(files_containing(sessions, "mcpServers").is_empty());
    }
}

#[test]
fn in_direct_mode_and_in_refusals() {
    let world = World::new(Script::new());
    let run = |args: &[&str]| {
        finish(
            world
                .command(&[&["run"], args].concat())
                .env("JUNIE_API_KEY", CANARY),
            b"",
        )
    };
    run(&["--mode=direct", &format!("use {CANARY}")]).ok();
    assert!(!world.fake.runs()[0].argv.concat().contains(CANARY));

    let flags = [
        "--model",
        "--session",
        "--effort",
        "--config",
        "--junie",
        "--timeout",
        "--state-dir",
        "--skill",
        "--auth",
        "--",
        "--json",
    ];
    for flag in flags {
        let ran = run(&["go", flag, CANARY]);
        assert!(
            ran.code == Some(2) && !(ran.stdout.clone() + &ran.stderr).contains(CANARY),
            "{ran:?}"
        );
    }
    assert!(files_containing(world.path("my state"), CANARY).is_empty());
}
