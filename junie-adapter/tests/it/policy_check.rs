//! `policy check`, which runs nothing.

use junie_fixtures::Script;
use serde_json::json;

use crate::world::{KEY, Ran, World};

fn check(world: &World, args: &[&str]) -> Ran {
    world.run(&[&["policy", "check"], args].concat())
}

#[test]
fn each_command_is_explained_and_none_runs() {
    let world = World::new(Script::new());
    let ran = check(&world, &["--preset=guarded", "touch made || git push"]).ok();
    insta::assert_snapshot!(ran.stdout, @r"
    allow  touch made
    ask    git push
           this pushes to a remote; commit locally and leave the push to a person
    decision: ask
    ");
    assert!(!world.in_project("made").exists());
}

#[test]
fn json_has_the_decision_of_the_config_and_the_preset_together() {
    let world = World::new(Script::new());
    world.write(
        "p.yaml",
        "policy:\n  rules:\n    - {run: make, decision: deny, reason: use just}\n",
    );
    let report = |line| {
        check(
            &world,
            &["--json", "--config=p.yaml", "--preset=Guarded", line],
        )
        .ok()
        .json()
    };
    let source = json!({"kind": "rule", "position": 1});
    let commands = json!([
        {"command": "ls", "decision": "allow", "reason": null, "source": null},
        {"command": "make", "decision": "deny", "reason": "use just", "source": source},
    ]);
    assert_eq!(
        report("ls; make"),
        json!({"decision": "deny", "reason": "use just", "source": source, "commands": commands})
    );
    for (line, decision) in [
        ("touch a", "allow"),
        ("touch p.yaml", "ask"),
        ("touch ~/a", "ask"),
        ("touch ../a", "ask"),
    ] {
        assert_eq!(report(line)["decision"], decision, "{line}");
    }
}

#[test]
fn a_question_that_nobody_would_be_asked_is_a_denial() {
    let world = World::new(Script::new());
    world.write("p.yaml", "policy: {preset: guarded, onAsk: deny}");
    let ran = check(
        &world,
        &[
            "--json",
            "--config=p.yaml",
            "--powershell",
            "ri -Recurse src",
        ],
    );
    assert_eq!(ran.ok().json()["decision"], "deny");
}

#[test]
fn neither_a_key_nor_a_control_character_is_printed() {
    let world = World::new(Script::new());
    let line = format!("echo {KEY} '\u{1b}[2J'");
    for format in ["--json", "--no-user-config"] {
        let ran = check(&world, &["--preset=read-only", format, &line]).ok();
        assert!(
            ran.stdout.contains("echo")
                && !ran.stdout.contains(KEY)
                && !ran.stdout.contains('\u{1b}')
        );
    }
}

#[test]
fn a_missing_policy_is_noted_and_an_unknown_preset_refused() {
    let world = World::new(Script::new());
    assert!(
        check(&world, &["git push"])
            .ok()
            .stdout
            .contains("decision: ask")
    );
    assert!(
        check(&world, &["--preset=none", "ls"])
            .ok()
            .stderr
            .contains("no rules")
    );
    let ran = check(&world, &["--preset=gaurded", "ls"]);
    assert_eq!(ran.code, Some(2));
    assert!(ran.stderr.contains("guarded"), "{}", ran.stderr);
}
