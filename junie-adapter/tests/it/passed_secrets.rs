//! The values of `passSecrets`: who gets them, and what may not show them.

use std::fs;

use junie_fixtures::{Helper, Script};

use crate::world::{KEY, Ran, World, finish};

const VALUE: &str = "FAKE-passed-7Gx2kQ";

fn passing() -> World {
    let world = World::new(Script::new());
    world.write("c.yaml", "passSecrets: [DB_PASSWORD]");
    world
}

fn run(world: &World, args: &[&str], stdin: &str) -> Ran {
    let mut command = world.command(args);
    finish(
        command.env("DB_PASSWORD", VALUE).env("CI", "true"),
        stdin.as_bytes(),
    )
}

#[test]
fn verify_gets_them_and_ci_and_no_key() {
    let world = passing();
    // A secret that is written into the project fails the turn.
    let verify = Helper::new().append_env("../env.log").line();
    run(
        &world,
        &[
            "run",
            "go",
            "--config=c.yaml",
            "--sandbox=off",
            "--verify",
            &verify,
        ],
        "",
    )
    .ok();
    let env = fs::read_to_string(world.path("env.log")).unwrap();
    let has = |line: &str| env.lines().any(|other| other == line);
    assert!(
        has("CI=true") && has(&format!("DB_PASSWORD={VALUE}")) && !env.contains(KEY),
        "{env}"
    );
}

#[test]
fn no_message_shows_them() {
    let world = passing();
    world.write(
        "bad.yaml",
        format!("passSecrets: [DB_PASSWORD]\nsandbox: {{{VALUE}: 1}}"),
    );
    let (line, flag) = (format!("echo {VALUE}"), format!("--{VALUE}"));
    for args in [
        &["policy", "check", &line, "--config=c.yaml"][..],
        &["policy", "check", &line, "--config=-"],
        &["run", "go", "--config=c.yaml", "--attach", VALUE],
        &["run", "go", "--config=-", "--json", "--attach", VALUE],
        &["run", "go", "--config=bad.yaml"],
        &["run", "go", "--config", "c.yaml", &flag],
        &["prepare", "--config=bad.yaml"],
    ] {
        let shown = format!("{:?}", run(&world, args, "passSecrets: [DB_PASSWORD]"));
        assert!(
            shown.contains("[REDACTED]") && !shown.contains(VALUE),
            "{args:?}: {shown}"
        );
    }
    let ran = run(
        &world,
        &["run", "go", "--config=c.yaml", "--verify", &line],
        "",
    );
    assert!(!format!("{ran:?}").contains(VALUE), "{ran:?}");
}

#[test]
fn sessions_clean_masks_those_of_the_session_and_of_a_config() {
    for (turn_flag, clean_flag) in [
        ("--config=c.yaml", "s"),
        ("--no-user-config", "--config=c.yaml"),
    ] {
        let world = passing();
        run(&world, &["run", "go", "--session=s", turn_flag], "").ok();
        let left = world.path("my state/caches/adapter-junie/sessions/s/data/left.log");
        fs::write(&left, VALUE).unwrap();
        run(&world, &["sessions", "clean", clean_flag], "").ok();
        assert_eq!(fs::read_to_string(left).unwrap(), "*".repeat(VALUE.len()));
    }
}
