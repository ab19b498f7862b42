//! The workflows in the manual, run as shell steps.

use std::fs;
use std::path::Path;

use junie_fixtures::{Attempt, STEP_LIMIT_STREAM, Script, ToolCall};
use serde_json::Value;

use crate::world::{BIN, Ran, World, finish};

const PAGE: &str = include_str!("../../../docs/ci.md");

/// The shell of one step, which is found by its name.
fn script_of(name: &str) -> String {
    let blocks = PAGE.split("```yaml\n").skip(1);
    let workflows = blocks
        .map(|block| serde_saphyr::from_str::<Value>(block.split("```").next().unwrap()).unwrap());
    let jobs =
        workflows.flat_map(|workflow| workflow["jobs"].as_object().unwrap().clone().into_values());
    let mut steps = jobs.flat_map(|job| job["steps"].as_array().unwrap().clone());
    let step = steps.find(|step| step["name"] == name).unwrap();
    step["run"].as_str().unwrap().to_owned()
}

fn shell(world: &World, script: &str) -> Ran {
    let programs = Path::new(BIN).parent().unwrap().display();
    let mut command = world.program("bash");
    command.args(["-eo", "pipefail", "-c", script]);
    command.env(
        "PATH",
        format!("{programs}:{}", std::env::var("PATH").unwrap()),
    );
    command
        .env("RUNNER_TEMP", world.path("tmp"))
        .env("GITHUB_STEP_SUMMARY", world.path("tmp/summary"));
    finish(command.env("BASE", "HEAD~1").env("GITHUB_SHA", "HEAD"), b"")
}

fn repository(script: Script) -> World {
    let world = World::new(script);
    world.write(
        "package.json",
        r#"{"scripts": {"test": "grep -q 'a + b' add.js"}}"#,
    );
    world.write("add.js", "exports.add = (a, b) => a - b\n");
    let git = "git -c user.name=Test -c user.email=test@example.invalid";
    shell(
        &world,
        &format!(
            "git init -q; {git} commit -q --allow-empty -m one; git add .; {git} commit -qm two"
        ),
    )
    .ok();
    world
}

#[test]
#[ignore = "it needs git and jq"]
fn real_jq_fails_a_review_on_its_verdict() {
    for (approved, code) in [(true, 0), (false, 1)] {
        let report = format!(
            "I read it [twice]. An approval is:\n```json\n{{\"approved\": true, \"findings\": []}}\n```\nMine:\n{{\"approved\": {approved}, \"findings\": [\"it subtracts\"]}}"
        );
        let world = repository(
            Script::new()
                .session()
                .tool(ToolCall::write("add.js", ""))
                .finish(&report),
        );
        let reviewed = shell(&world, &script_of("Review"));
        if !junie_sandbox::is_available() {
            reviewed.refused("junie_sandbox_unavailable");
            return;
        }
        reviewed.ok();
        assert_eq!(shell(&world, &script_of("Verdict")).code, Some(code));
        assert_eq!(
            fs::read_to_string(world.path("tmp/summary")).unwrap(),
            "- it subtracts\n"
        );
        assert_eq!(shell(&world, "git status --short").ok().stdout, "");
    }
}

#[test]
#[ignore = "it needs git and npm"]
fn real_npm_verifies_a_fix() {
    let fix = ToolCall::write("add.js", "exports.add = (a, b) => a + b\n");
    let attempts = [
        Attempt::answer("It looks right."),
        Attempt::answer("Fixed.").after(fix),
    ];
    let world = repository(Script::new().session().finish_in_attempts(attempts));
    world.write(".npmrc", "offline=true\nupdate-notifier=false\n");
    let fixed = shell(&world, &script_of("Fix"));
    if !junie_sandbox::is_available() {
        fixed.refused("junie_sandbox_unavailable");
        return;
    }
    assert_eq!(fixed.ok().stdout, "Fixed.\n");
    shell(&world, &script_of("Patch")).ok();
    assert!(
        fs::read_to_string(world.path("tmp/fix.patch"))
            .unwrap()
            .contains("+exports.add = (a, b) => a + b")
    );

    let idle = repository(Script::new().session().skip_stop().finish("Nothing to do."));
    idle.write(".npmrc", "offline=true\nupdate-notifier=false\n");
    let failed = shell(&idle, &script_of("Fix"));
    assert!(
        failed.code == Some(1) && failed.stderr.contains("junie_verify_failed"),
        "{failed:?}"
    );
}

#[test]
fn both_jobs_fail_at_a_step_limit_and_so_does_a_review_of_nothing() {
    if !junie_sandbox::is_available() {
        return junie_fixtures::skip_sandbox_test();
    }
    let world = repository(Script::new().stdout(STEP_LIMIT_STREAM));
    // The test passes, so only the step limit can fail the fix.
    world.write("add.js", "exports.add = (a, b) => a + b\n");
    for step in ["Review", "Fix"] {
        let ran = shell(&world, &script_of(step));
        assert!(
            ran.code == Some(1) && ran.stderr.contains("error[junie_empty_result]"),
            "{step}: {ran:#?}"
        );
    }
    shell(&world, &format!("BASE=HEAD\n{}", script_of("Review"))).refused("junie_input_empty");
}
