//! Nobody reads the adapter's output until its clean-up is over.

use std::io::{self, PipeReader, Read, Write};
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, thread};

use junie_fixtures::wait_until;
use serde_json::json;

use super::{at_work, run, send, start, until_clean, until_ready};
use crate::world::World;

fn flooding() -> World {
    World::new(at_work().steps(1_000_000).hang())
}

/// As `2>&1 | less` does.
fn start_behind_a_pager(world: &World, mut command: Command) -> (Child, PipeReader) {
    let (pager, pipe) = io::pipe().unwrap();
    command.stdout(pipe.try_clone().unwrap()).stderr(pipe);
    (start(world, &mut command), pager)
}

fn until_junie_is_held_back(world: &World) {
    let junie = world.fake.runs()[0].pid;
    let written = || fs::read_to_string(format!("/proc/{junie}/io")).unwrap();
    wait_until("Junie writes no more", || {
        let before = written();
        thread::sleep(Duration::from_millis(300));
        written() == before
    });
}

fn read_on(mut child: Child, mut pager: PipeReader) -> (Option<i32>, String) {
    let mut text = String::new();
    pager.read_to_string(&mut text).unwrap();
    (child.wait().unwrap().code(), text)
}

#[test]
fn ctrl_c_waits_for_no_pager() {
    for args in [&[][..], &["--json"]] {
        let world = flooding();
        let (child, pager) = start_behind_a_pager(&world, run(&world, args));
        until_junie_is_held_back(&world);
        send("INT", child.id());
        until_clean(&world);
        assert_eq!(read_on(child, pager).0, Some(130));
    }
}

#[test]
fn a_timeout_waits_for_no_pager() {
    for args in [&["--timeout=4s"][..], &["--timeout=4s", "--json"]] {
        let world = flooding();
        let (child, pager) = start_behind_a_pager(&world, run(&world, args));
        until_clean(&world);
        let (code, text) = read_on(child, pager);
        assert!(
            code == Some(1) && text.contains("junie_turn_timeout"),
            "{code:?}"
        );
    }
}

#[test]
fn a_stop_waits_for_no_host() {
    for order in ["stop", "interrupt", "end of input"] {
        let world = flooding();
        let mut server = world.command(&["serve"]).spawn().unwrap();
        let mut orders = server.stdin.take();
        let mut send = |order| writeln!(orders.as_mut().unwrap(), "{order}").unwrap();
        send(json!({"type": "start", "project": ".", "session": "s"}));
        send(json!({"type": "message", "content": "go"}));
        until_ready(&world);
        until_junie_is_held_back(&world);
        // Its answer finds no room either.
        send(json!({"type": "no such order"}));
        match order {
            "end of input" => orders = None,
            order => send(json!({"type": order})),
        }
        until_clean(&world);
        drop(orders);
        server.wait_with_output().unwrap();
    }
}
