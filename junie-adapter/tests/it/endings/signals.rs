use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use junie_fixtures::{Script, is_alive, wait_until};
use serde_json::{Value, json};

use super::{assert_clean, at_work, family, send, start, until_clean, until_ready};
use crate::world::{BIN, World, wait};

/// A command whose signals are as `env` sets them, whatever the tests have inherited.
fn under_env(world: &World, setting: &str) -> Command {
    let mut command = world.program("env");
    command.args([setting, BIN, "run", "--session=s", "--json", "go"]);
    command
}

#[test]
fn a_hangup_or_a_quit_cancels_without_a_terminal() {
    for name in ["HUP", "QUIT"] {
        let world = World::new(at_work().hang());
        let child = start(&world, &mut under_env(&world, "--default-signal"));
        send(name, child.id());
        let ran = wait(child);
        assert_eq!((ran.code, ran.codes(true)), (Some(130), vec![]));
        assert_eq!(world.fake.runs()[0].signals, [2]);
        assert_clean(&world);
    }
}

#[test]
fn an_inherited_ignore_is_respected() {
    let world = World::new(at_work().wait_for("go on").finish("ok"));
    let mut command = under_env(&world, "--ignore-signal=HUP,QUIT,TSTP");
    let child = start(&world, &mut command);
    for name in ["HUP", "QUIT", "TSTP"] {
        send(name, child.id());
    }
    world.write("go on", "");
    wait(child).ok();
}

/// An interactive shell on a terminal of its own, which is typed at through stdin.
fn type_a_run(world: &World, args: &str) -> Child {
    let mut terminal = world.program("env");
    terminal.args(["--default-signal", "script", "-qc", "sh -i", "/dev/null"]);
    let terminal = terminal.stdout(Stdio::null()).spawn().unwrap();
    let line = format!("'{BIN}' run --session=s {args} go");
    writeln!(terminal.stdin.as_ref().unwrap(), "{line}").unwrap();
    until_ready(world);
    terminal
}

fn is_stopped(pid: u32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") T"))
}

#[test]
fn closing_the_terminal_cancels() {
    let world = World::new(at_work().hang());
    let mut terminal = type_a_run(&world, "");
    terminal.kill().unwrap();
    terminal.wait().unwrap();
    until_clean(&world);
    assert_eq!(world.fake.runs()[0].signals, [2]);
}

#[test]
fn ctrl_z_pauses_junie_and_the_timeout_until_fg() {
    let world = World::new(at_work().wait_for("go on").finish("ok"));
    let mut terminal = type_a_run(&world, "--timeout=5s");
    let mut keyboard = terminal.stdin.take().unwrap();
    keyboard.write_all(b"\x1a").unwrap();
    let mut living = family(&world);
    living.retain(|&pid| is_alive(pid));
    let have_stopped = || living.iter().copied().all(is_stopped);
    wait_until("Junie and its daemon have stopped", have_stopped);
    world.write("go on", "");
    std::thread::sleep(Duration::from_secs(5));
    assert!(living.len() == 2 && have_stopped());

    writeln!(keyboard, "fg; echo $? > status; exit").unwrap();
    terminal.wait().unwrap();
    assert_eq!(fs::read(world.in_project("status")).unwrap(), b"0\n");
    assert_clean(&world);
}

#[test]
fn killing_a_paused_job_cancels_it() {
    let world = World::new(at_work().hang());
    let child = start(&world, &mut under_env(&world, "--default-signal"));
    send("TSTP", child.id());
    wait_until("the adapter has stopped", || is_stopped(child.id()));
    // What a shell's `kill %1` sends.
    send("TERM", child.id());
    send("CONT", child.id());
    assert_eq!(wait(child).code, Some(130));
    assert_clean(&world);
}

#[test]
fn time_in_a_hook_is_not_silence() {
    let world = World::new(Script::new());
    let config = json!({
        "limits": {"idleTimeout": "2s"},
        "policy": {"command": ["sh", "-c", "grep -q '\"Bash\"' && sleep 3; echo {}"]},
    });
    world.write("slow.json", config.to_string());
    let ran = world.turn(&["--config=slow.json", "Run the command `touch done`"]);
    assert!(ran.ok().codes(false).is_empty() && world.in_project("done").exists());
}

#[test]
fn a_message_just_after_an_interrupt_always_runs() {
    let world = World::new(Script::new());
    let mut server = world.command(&["serve"]).spawn().unwrap();
    let mut orders = server.stdin.take().unwrap();
    let lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut exit_codes = lines.filter_map(|line| {
        let line: Value = serde_json::from_str(&line.unwrap()).unwrap();
        line["event"]["data"]["exitCode"].as_i64()
    });
    let start = json!({"type": "start", "project": ".", "session": "s"});
    let message = |content: &str| json!({"type": "message", "content": content});
    let urgent = format!("{}\n{}\n", json!({"type": "interrupt"}), message("go"));
    writeln!(orders, "{start}").unwrap();

    for round in 0..12 {
        // The interrupt meets an idle server, a turn that is starting, or one that runs.
        if round % 3 > 0 {
            let slow = message("Run the command `touch ready; exec sleep 600`");
            writeln!(orders, "{slow}").unwrap();
        }
        if round % 3 == 2 {
            wait_until("Junie is at work", || world.in_project("ready").exists());
        }
        orders.write_all(urgent.as_bytes()).unwrap();
        if round % 3 > 0 {
            assert_eq!(exit_codes.next(), Some(130), "round {round}");
        }
        assert_eq!(exit_codes.next(), Some(0), "round {round}");
        let _ = fs::remove_file(world.in_project("ready"));
    }
    drop(orders);
    assert!(server.wait().unwrap().success());
}

#[test]
fn ctrl_z_waits_for_a_verdict_that_junie_is_timing() {
    let world = World::new(Script::new());
    let policy =
        "grep -q '\"Bash\"' && cd \"$0\" && touch asked && sleep 1 && touch decided; echo {}";
    let config = json!({"policy": {"command": ["sh", "-c", policy, world.path("project")]}});
    world.write("slow.json", config.to_string());
    let prompt = "Run the command `until [ -e resumed ]; do sleep 0.01; done`";
    let mut command = world.program("env");
    command.args(["--default-signal", BIN, "run", "--config=slow.json", prompt]);
    let child = command.spawn().unwrap();
    wait_until("the policy is asked", || world.in_project("asked").exists());

    send("TSTP", child.id());
    wait_until("the adapter has stopped", || is_stopped(child.id()));
    let was_decided = world.in_project("decided").exists();
    world.write("resumed", "");
    send("CONT", child.id());
    wait(child).ok();
    assert!(was_decided);
}
