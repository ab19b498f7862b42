//! `sessions list` and `prune`, and the sessions that other adapters have left.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use junie_fixtures::Script;
use junie_store::StoredSession;
use serde_json::{Value, json};

use crate::world::{World, finish};

pub(crate) fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Some fields of each listed session.
pub(crate) fn listed(world: &World, fields: &[&str]) -> Value {
    let sessions = json_lines(&world.run(&["sessions", "list", "--json"]).ok().stdout);
    let row = |session: &Value| fields.iter().map(|field| session[field].clone()).collect();
    sessions.iter().map(row).collect::<Vec<Value>>().into()
}

fn session(world: &World, name: &str) -> StoredSession {
    StoredSession::new(world.path("my state"), name.parse().unwrap())
}

fn each_file(folder: &Path, mut act: impl FnMut(&Path)) {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .for_each(|file| act(file.path()));
}

/// The stock adapter's folder and cache entry, around a real turn of the fake.
fn stock_session(world: &World, name: &str) {
    let dir = session(world, name);
    let mut stock = world.program(world.fake.path());
    stock.env("JUNIE_HOME", dir.data()).env("HOME", dir.home());
    finish(stock.arg("--task=Remember the word walnut"), b"").ok();
    let id = world.fake.runs().pop().unwrap().session_id;
    for (file, content) in [
        (
            dir.id_file(),
            json!({"junieSessionId": id, "title": "OneWorks:kept"}),
        ),
        (dir.root().join("config/oneworks.json"), json!({})),
        (
            dir.root().join("assets/mcp/mcp.json"),
            json!({"mcpServers": {}}),
        ),
    ] {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, format!("{content:#}")).unwrap();
    }
}

fn first_release_session(world: &World, _: &str) {
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/sessions/version-1");
    each_file(&kept, |file| {
        let copy = world
            .path("my state")
            .join(file.strip_prefix(&kept).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    });
}

#[test]
fn sessions_of_the_first_release_and_of_stock_list_show_and_resume() {
    for make in [first_release_session, stock_session] {
        let world = World::new(Script::new());
        make(&world, "kept");
        let id_file = session(&world, "kept").id_file();
        let entry = fs::read(&id_file).unwrap();
        let fields = ["name", "turns", "lastStatus", "costUsd"];
        assert_eq!(listed(&world, &fields), json!([["kept", null, null, null]]));
        assert!(
            world
                .run(&["sessions", "list"])
                .ok()
                .stdout
                .contains("session-")
        );
        for args in [
            &["sessions", "show", "kept"][..],
            &["sessions", "show", "kept", "--json"],
        ] {
            let shown = world.run(args).ok();
            assert!(
                shown.stdout.is_empty() && shown.stderr.contains("no history"),
                "{shown:?}"
            );
        }

        let resumed = world
            .run(&[
                "run",
                "--session=kept",
                "--resume",
                "--project=.",
                "What word?",
            ])
            .ok();
        assert!(
            resumed.stdout.contains("walnut") && !resumed.stderr.contains("warning"),
            "{resumed:?}"
        );
        assert_eq!(fs::read(&id_file).unwrap(), entry);
        assert_eq!(listed(&world, &fields[1..3]), json!([[1, "completed"]]));
        assert!(
            world
                .run(&["sessions", "show", "kept"])
                .ok()
                .stdout
                .contains("walnut")
        );
    }
}

#[test]
fn all_finds_the_sessions_of_a_project_that_was_renamed() {
    let world = World::new(Script::new());
    let run_in = |folder: &str, args: &[&str]| {
        let mut command = world.command(args);
        command.env_remove("__ONEWORKS_PROJECT_HOME_PROJECT_DIR__");
        finish(command.current_dir(world.path(folder)), b"").ok()
    };
    fs::create_dir(world.path("before")).unwrap();
    run_in(
        "before",
        &["run", "--session=lost", "Remember the word walnut"],
    );
    fs::rename(world.path("before"), world.path("after")).unwrap();
    run_in("after", &["run", "--session=new", "go"]);

    let all = json_lines(&run_in("after", &["sessions", "list", "--all", "--json"]).stdout);
    assert_eq!(
        all.iter()
            .map(|session| &session["name"])
            .collect::<Vec<_>>(),
        ["new", "lost"]
    );
    let state_dir = all[1]["stateDir"].as_str().unwrap();
    assert!(
        run_in("after", &["sessions", "list", "--all"])
            .stdout
            .contains(state_dir)
    );

    let resumed = run_in(
        "after",
        &[
            "run",
            "--project=.",
            "--session=lost",
            "--state-dir",
            state_dir,
            "What word?",
        ],
    );
    assert!(
        resumed.stdout.contains("walnut") && resumed.stderr.contains("junie_session_moved"),
        "{resumed:?}"
    );
}

#[test]
fn a_damaged_summary_hides_no_session() {
    let world = World::new(Script::new());
    stock_session(&world, "s");
    fs::write(session(&world, "s").root().join("summary.json"), "{").unwrap();
    let ran = world.run(&["sessions", "list"]).ok();
    assert!(ran.stdout.contains("session-") && ran.stderr.contains("junie_summary_damaged"));
}

#[test]
fn prune_removes_only_what_is_old_and_idle() {
    let world = World::new(Script::new());
    for name in ["old", "busy", "resumed-by-stock"] {
        world.run(&["run", "--session", name, "go"]).ok();
    }
    stock_session(&world, "old-stock");
    let long_ago = SystemTime::now() - Duration::from_secs(40 * 24 * 3600);
    each_file(&world.path("my state"), |file| {
        File::options()
            .write(true)
            .open(file)
            .unwrap()
            .set_modified(long_ago)
            .unwrap();
    });
    fs::write(
        session(&world, "resumed-by-stock")
            .root()
            .join("config/oneworks.json"),
        "{}",
    )
    .unwrap();
    world.run(&["run", "--session=new", "go"]).ok();
    let _lock = session(&world, "busy").lock().unwrap();

    let prune = |args: &[&str]| {
        let ran = world
            .run(&[&["sessions", "prune", "--older-than"], args].concat())
            .ok();
        let mut lines: Vec<_> = ran
            .stdout
            .lines()
            .map(|line| line.split(',').next().unwrap().to_owned())
            .collect();
        lines.sort();
        lines
    };
    let left = || listed(&world, &["name"]).as_array().unwrap().len();
    assert_eq!(
        prune(&["30d", "--dry-run"]),
        ["Would remove old", "Would remove old-stock"]
    );
    assert_eq!((prune(&["50d"]).len(), left()), (0, 5));
    assert_eq!(prune(&["30d"]), ["Removed old", "Removed old-stock"]);
    assert_eq!(
        (left(), session(&world, "old").id_file().exists()),
        (3, false)
    );

    world
        .run(&["sessions", "prune", "--older-than=30"])
        .refused("junie_usage");
    world.run(&["sessions", "prune"]).refused("junie_usage");
}

#[cfg(unix)]
#[test]
fn more_sessions_can_be_removed_than_there_are_descriptors() {
    let world = World::new(Script::new());
    let names: Vec<String> = (0..100).map(|number| format!("s{number}")).collect();
    for name in &names {
        fs::create_dir_all(session(&world, name).data()).unwrap();
    }
    let mut command = world.program("sh");
    command.args([
        "-c",
        r#"ulimit -n 64; exec "$0" sessions remove "$@""#,
        crate::world::BIN,
    ]);
    finish(command.args(&names), b"").ok();
    assert_eq!(listed(&world, &["name"]), json!([]));
}

#[test]
fn a_new_conversation_is_told_of_the_turn_that_was_cut() {
    let cut = Script::new()
        .session()
        .tool(junie_fixtures::ToolCall::bash("echo halfway"));
    let world = World::new(cut.exit(1));
    assert_eq!(world.turn(&["Port the parser"]).code, Some(1));
    world.fake.script(&Script::new());
    for _ in 0..2 {
        world.turn(&["no, use the other approach"]).ok();
    }
    let runs = world.fake.runs();
    let is_told = |run: usize, text: &str| {
        runs[run]
            .guidelines
            .as_ref()
            .is_some_and(|it| it.contains(text))
    };
    assert!(
        is_told(1, r#"{"prompt":"Port the parser"}"#) && is_told(1, r#"{"step":"echo halfway"#)
    );
    assert!(!is_told(0, "Earlier in this session") && !is_told(2, "Earlier in this session"));
}
