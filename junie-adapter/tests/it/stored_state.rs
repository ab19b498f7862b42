//! A state folder in format 2, as the release that introduced that format wrote it.

use std::fs;
use std::path::Path;

use junie_fixtures::Script;
use serde_json::{Value, json};

use crate::server::Server;
use crate::world::World;

const SESSION: &str = "my state/caches/adapter-junie/sessions/kept";

fn world_with_version_2() -> World {
    let world = World::new(Script::new());
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/sessions/version-2");
    for entry in walkdir::WalkDir::new(&kept) {
        let source = entry.unwrap().into_path();
        let copy = world
            .path("my state")
            .join(source.strip_prefix(&kept).unwrap());
        match source.is_dir() {
            true => fs::create_dir_all(copy).unwrap(),
            false => drop(fs::copy(source, copy).unwrap()),
        }
    }
    world
}

fn lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn totals(world: &World) -> Value {
    let listed = world.run(&["sessions", "list", "--json"]).ok().json();
    let cost = format!("{:.5}", listed["costUsd"].as_f64().unwrap());
    json!([
        listed["turns"],
        cost,
        listed["costIsPartial"],
        listed["firstPrompt"]
    ])
}

#[test]
fn its_history_and_totals_open_whole_and_it_resumes() {
    let world = world_with_version_2();
    let stored = fs::read_to_string(world.path(SESSION).join("history.jsonl")).unwrap();
    let stored = lines(&stored);
    let shown = || {
        lines(
            &world
                .run(&["sessions", "show", "kept", "--json"])
                .ok()
                .stdout,
        )
    };
    assert_eq!(shown(), stored);
    assert_eq!(
        totals(&world),
        json!([2, "0.02584", false, "Remember the word walnut."])
    );

    let ask =
        |limit: &str| world.run(&["run", "--session=kept", "--project=.", "What word?", limit]);
    ask("--max-session-cost-usd=0.025").refused("junie_cost_limit");
    assert!(
        ask("--max-session-cost-usd=0.026")
            .ok()
            .stdout
            .contains("walnut")
    );
    assert!(shown().starts_with(&stored));
    assert_eq!(
        totals(&world),
        json!([3, "0.03876", false, "Remember the word walnut."])
    );
}

#[test]
fn its_remembered_approval_still_answers_that_question_alone() {
    let world = world_with_version_2();
    let rules = json!([{"tool": "Bash", "match": "^echo", "decision": "ask"}]);
    let mut server = Server::spawn(&world);
    server.send(json!({
        "type": "start", "session": "kept", "project": world.path("project"),
        "config": {"policy": {"rules": rules}}, "calls": {"approve": true},
    }));
    assert_eq!(server.next()["type"], "started");
    for (word, expected_questions) in [("hello", 0), ("goodbye", 1)] {
        let mut questions = 0;
        server.message(format!("Run the command `echo {word}`."));
        let lines = server.turn_with(|_| {
            questions += 1;
            Ok(json!({"decision": "deny"}))
        });
        let result = lines.iter().find(|line| line["event"]["type"] == "result");
        let denied = result.unwrap()["event"]["data"]["denied"]
            .as_array()
            .unwrap();
        assert_eq!(
            (questions, denied.len()),
            (expected_questions, expected_questions),
            "{word}"
        );
    }
    server.stop();
}
