//! SIGKILL of the adapter.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::time::Duration;

use junie_fixtures::{Script, is_alive, wait_until};

use super::{assert_clean, at_work, has_key, processes, run, send, start, until_clean};
use crate::world::{KEY, World, wait};

/// Its id, and its arguments and environment.
fn janitor_of(adapter: &Child) -> (u32, String) {
    let parent = format!("PPid:\t{}\n", adapter.id());
    let is_ours = |pid| {
        fs::read_to_string(format!("/proc/{pid}/status")).is_ok_and(|text| text.contains(&parent))
    };
    let mut all = processes().into_iter();
    all.find(|(pid, text)| text.contains("__junie-janitor") && is_ours(*pid))
        .unwrap()
}

#[test]
fn a_kill_of_the_whole_group_leaves_nothing() {
    let world = World::new(at_work().hang());
    world.write("gate.yaml", "policy: {rules: [{tool: X, decision: deny}]}");
    let child = start(
        &world,
        run(&world, &["--config=gate.yaml"]).process_group(0),
    );
    let (janitor, visible) = janitor_of(&child);
    assert!(!visible.contains(KEY));
    let home = world.fake.runs()[0].env["HOME"].clone();
    let gate = std::path::Path::new(&home).with_file_name("gate");
    assert!(gate.join("socket").exists());

    send("KILL", format!("-{}", child.id()));
    wait(child);
    wait_until("the janitor has gone", || !is_alive(janitor));
    assert_clean(&world);
    assert!(!gate.exists());
}

#[test]
fn a_kill_while_paused_leaves_nothing() {
    let world = World::new(at_work().hang());
    let mut child = start(&world, &mut run(&world, &[]));
    send("TSTP", child.id());
    let stat = format!("/proc/{}/stat", child.id());
    wait_until("it has stopped", || {
        fs::read_to_string(&stat).unwrap().contains(") T")
    });
    child.kill().unwrap();
    wait(child);
    until_clean(&world);
}

#[test]
fn what_starts_just_after_a_kill_waits_for_the_janitor() {
    let commands: [&[&str]; 3] = [
        &["run", "--session=s", "go"],
        &["sessions", "clean", "s"],
        &["sessions", "remove", "s"],
    ];
    for next in commands {
        let world = World::new(at_work().hang());
        let mut child = start(&world, &mut run(&world, &[]));
        let (janitor, _) = janitor_of(&child);
        send("STOP", janitor);
        child.kill().unwrap();
        // This also shows that the janitor holds neither stdout nor stderr.
        wait(child);

        world.fake.script(&Script::new());
        let mut next = world.command(next).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(700));
        let has_waited = next.try_wait().unwrap().is_none() && has_key(&world.path("my state"));
        send("CONT", janitor);
        wait(next).ok();
        assert!(has_waited);
        assert_clean(&world);
    }
}

#[test]
fn without_its_janitor_a_killed_turn_is_cleaned_by_the_next() {
    let world = World::new(at_work().hang());
    let mut child = start(&world, &mut run(&world, &[]));
    send("KILL", janitor_of(&child).0);
    child.kill().unwrap();
    wait(child);

    world.fake.script(&Script::new());
    let mut next = run(&world, &[]);
    next.env("JUNIE_API_KEY", "perm-FAKE-rotated-9876543210");
    wait(next.spawn().unwrap()).ok();
    assert_clean(&world);
}

#[test]
fn a_turn_that_ends_by_itself_dismisses_its_janitor() {
    let world = World::new(at_work().wait_for("go on").finish("ok"));
    let child = start(&world, &mut run(&world, &[]));
    let (janitor, _) = janitor_of(&child);
    world.write("go on", "");
    wait(child).ok();
    assert!(!is_alive(janitor));
    assert_clean(&world);
}
