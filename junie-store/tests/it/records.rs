use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use junie_protocol::{Decoder, Ending, Event, Problem, Report, TurnStatus};
use junie_store::{Recorder, StoredSession, TurnStart};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A session of one test's own.
pub(crate) struct Stored {
    pub(crate) scratch: TempDir,
    pub(crate) dir: StoredSession,
}

impl Stored {
    pub(crate) fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let dir = StoredSession::new(&scratch, "s".parse().unwrap());
        Self { scratch, dir }
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.dir.root().join(name)
    }

    pub(crate) fn begin(&self, prompt: &str) -> Recorder {
        self.begin_with(self.scratch.path(), |start| {
            start.prompt = prompt.to_owned()
        })
        .0
    }

    pub(crate) fn begin_with(
        &self,
        project: &Path,
        set: impl FnOnce(&mut TurnStart),
    ) -> (Recorder, Vec<Problem>) {
        let mut start = TurnStart::default();
        set(&mut start);
        self.dir.records().unwrap().begin(project, start).unwrap()
    }

    pub(crate) fn turn(&self, prompt: &str, cost: Option<f64>) {
        assert_eq!(self.begin(prompt).finish(&completed("Done.", cost)), None);
    }

    fn warnings_in(&self, project: &Path) -> Vec<String> {
        let (_, warnings) = self.begin_with(project, |_| {});
        warnings
            .iter()
            .map(|warning| warning.code.to_string())
            .collect()
    }

    fn refusal_at(&self, limit: f64) -> Option<&'static str> {
        let checked = self.dir.records().unwrap().check_cost(limit);
        checked.err().map(|error| error.code())
    }
}

pub(crate) fn report_of(result: &Value, ending: Ending) -> Report {
    let stdout = format!(
        "{}\n{result}\n",
        json!({"type": "session", "sessionId": "s-1"})
    );
    let mut decoder = Decoder::new();
    let _ = decoder.feed(stdout.as_bytes(), &mut Vec::new());
    decoder.report(ending, "", &mut Vec::new())
}

fn result(answer: &str, cost: Option<f64>) -> Value {
    json!({"type": "result", "result": answer, "errorCode": [{"model": "m", "calls": 1, "cost": cost}]})
}

pub(crate) fn completed(answer: &str, cost: Option<f64>) -> Report {
    report_of(&result(answer, cost), Ending::Exited(0))
}

#[test]
fn a_cost_counts_as_soon_as_it_arrives_and_only_once() {
    for is_killed in [true, false] {
        let session = Stored::new();
        let report = completed("Done.", Some(0.5));
        let mut recorder = session.begin("go");
        recorder.events(&[Event::Usage(report.usage()[0].clone())]);
        if !is_killed {
            assert_eq!(recorder.finish(&report), None);
        }
        assert_eq!(session.dir.summary().unwrap().cost_usd, Some(0.5));
        assert_eq!(session.refusal_at(0.6), None);
    }
}

#[test]
fn a_cut_turn_counts_as_the_dearest_and_one_that_never_worked_is_free() {
    let session = Stored::new();
    session.turn("dear", Some(3.0));
    session.turn("cheap", Some(1.0));
    let wrong_key = report_of(
        &json!({"type": "error", "message": "no"}),
        Ending::Exited(1),
    );
    assert_eq!(session.begin("refused").finish(&wrong_key), None);
    assert_eq!(session.refusal_at(4.1), None);

    drop(session.begin("killed"));
    for ending in [Ending::Cancelled, Ending::TimedOut] {
        let report = report_of(&json!({"type": "system"}), ending);
        assert_eq!(session.begin("cut").finish(&report), None);
    }
    assert_eq!(session.refusal_at(13.0), Some("junie_cost_limit"));
    assert_eq!(session.refusal_at(13.1), None);
    assert_eq!(session.dir.summary().unwrap().cost_usd, Some(4.0));
}

#[test]
fn tokens_without_a_cost_leave_a_limit_unenforceable() {
    for (cost, refusal) in [(json!(0), None), (Value::Null, Some("junie_cost_limit"))] {
        let session = Stored::new();
        let rows = json!([
            {"model": "local", "calls": 1, "outputTokens": 9, "cost": cost},
            {"model": "helper", "calls": 1, "cost": 0.1},
        ]);
        let result = json!({"type": "result", "result": "Done.", "errorCode": rows});
        assert_eq!(
            session
                .begin("go")
                .finish(&report_of(&result, Ending::Exited(0))),
            None
        );
        assert_eq!(session.refusal_at(99.0), refusal);
    }
}

#[test]
fn a_recap_keeps_the_first_prompt_and_the_latest_ones() {
    let session = Stored::new();
    assert_eq!(session.dir.recap(), None);
    let long = "x".repeat(200_000);
    for prompt in ["first\n```", "second", &long, &long, "last"] {
        drop(session.begin(prompt));
    }
    let recap = session.dir.recap().unwrap().replace(&long, "long");
    let lines = "{\"prompt\":\"first\\n```\"}\n{\"linesLeftOut\":2}\n{\"prompt\":\"long\"}\n{\"prompt\":\"last\"}\n```\n";
    assert!(recap.ends_with(lines), "{recap}");
}

#[test]
fn the_totals_count_every_turn_and_only_known_costs() {
    let session = Stored::new();
    session.turn(&format!("\n Fix\tthe\r\n{}", "é".repeat(300)), None);
    assert_eq!(session.dir.summary().unwrap().cost_usd, None);

    session.turn("second", Some(0.25));
    let failed = report_of(&result("", Some(0.5)), Ending::Exited(1));
    assert_eq!(session.begin("third").finish(&failed), None);
    let summary = session.dir.summary().unwrap();
    assert_eq!(
        (summary.turns, summary.priced_turns, summary.cost_usd),
        (3, 2, Some(0.75))
    );
    assert_eq!(summary.last_status, Some(TurnStatus::Failed));
    assert_eq!(
        summary.first_prompt,
        Some(format!("Fix the {}…", "é".repeat(192)))
    );

    drop(session.begin("killed"));
    let summary = session.dir.summary().unwrap();
    assert_eq!((summary.turns, summary.last_status), (4, None));
}

#[test]
fn a_limit_that_is_just_reached_refuses() {
    let session = Stored::new();
    assert_eq!(session.refusal_at(0.8), None);
    assert!(!session.dir.root().exists());
    session.turn("go", Some(0.7));
    assert_eq!(session.refusal_at(0.8), None);
    session.turn("go", Some(0.1));
    assert_eq!(session.refusal_at(0.8), Some("junie_cost_limit"));
}

#[test]
fn a_damaged_summary_never_resets_a_limit_in_silence() {
    for damage in [
        "",
        "{",
        "{}",
        "[]",
        r#"{"turns":1,"pricedTurns":1,"costUsd":-9}"#,
        r#"{"turns":1,"pricedTurns":1,"costUsd":null}"#,
    ] {
        let session = Stored::new();
        session.turn("go", Some(5.0));
        fs::write(session.file("summary.json"), damage).unwrap();
        assert_eq!(
            session.refusal_at(1.0),
            Some("junie_summary_damaged"),
            "{damage}"
        );

        assert_eq!(
            session.warnings_in(session.scratch.path()),
            ["junie_summary_damaged"]
        );
        assert_eq!(
            session.refusal_at(1.0),
            Some("junie_summary_damaged"),
            "{damage}"
        );
        fs::remove_file(session.file("summary.json")).unwrap();
        assert_eq!(session.refusal_at(1.0), None);
    }
}

#[test]
fn a_summary_keeps_what_a_later_release_added() {
    let session = Stored::new();
    fs::create_dir_all(session.dir.root()).unwrap();
    let saved =
        "\u{feff}{\r\n\"turns\": 7, \"pricedTurns\": 1, \"costUsd\": 2, \"novel\": [1]\r\n}";
    fs::write(session.file("summary.json"), saved).unwrap();
    session.turn("go", Some(0.5));
    let stored: Value =
        serde_json::from_slice(&fs::read(session.file("summary.json")).unwrap()).unwrap();
    assert_eq!(
        json!([stored["turns"], stored["costUsd"], stored["novel"]]),
        json!([8, 2.5, [1]])
    );
}

#[test]
fn an_unconfirmed_id_outlasts_a_kill_and_goes_with_the_first_success() {
    let session = Stored::new();
    let kept = || session.dir.summary().unwrap().unconfirmed_id();
    let id = "s-1".parse().unwrap();
    let mut recorder = session.begin("go");
    recorder.unconfirmed_id(&id);
    assert_eq!(kept().as_ref(), Some(&id));
    drop(recorder);

    let cut = report_of(&result("", None), Ending::TimedOut);
    assert_eq!(session.begin("go").finish(&cut), None);
    assert_eq!((kept(), session.dir.read_id().unwrap()), (Some(id), None));
    session.turn("go", None);
    assert_eq!(kept(), None);
}

#[test]
fn the_newest_approvals_are_kept() {
    let session = Stored::new();
    let approval = |number: usize| json!(format!("{number:1021}"));
    let huge = json!("x".repeat(1 << 20));
    session
        .begin("go")
        .approvals((0..300).map(approval).chain([huge]).collect());
    session.turn("go", None);
    let kept = session.dir.summary().unwrap().approvals;
    assert_eq!(kept, (44..300).map(approval).collect::<Vec<_>>());
}

#[test]
fn a_dropped_guard_is_named_once() {
    let session = Stored::new();
    let warnings = |guards: &[&str]| {
        let guards = guards.iter().map(ToString::to_string).collect();
        session
            .begin_with(session.scratch.path(), |start| start.guards = guards)
            .1
    };
    assert_eq!(warnings(&["policy"]), []);
    assert_eq!(warnings(&["sandbox", "policy"]), []);
    let [warning] = warnings(&["sandbox"]).try_into().unwrap();
    assert_eq!(warning.code, "junie_guard_dropped");
    assert!(warning.message.contains("without the policy that"));
    assert_eq!(warnings(&["sandbox"]), []);
}

fn git(folder: &Path, args: &str) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=t", "-c", "user.email=t@example.com"]);
    git.args(args.split(' '))
        .current_dir(folder)
        .env("GIT_CONFIG_GLOBAL", "");
    assert!(git.output().unwrap().status.success(), "{args}");
}

#[test]
#[cfg_attr(windows, ignore = "needs Git, which Wine lacks")]
fn only_another_repository_is_a_move() {
    let session = Stored::new();
    let top = session.scratch.path();
    fs::create_dir_all(top.join("main/sub")).unwrap();
    let is_move = |folder: &str| session.warnings_in(&top.join(folder)) == ["junie_session_moved"];
    assert!(!is_move("main"));
    for args in [
        "init -q main",
        "-C main commit --allow-empty -m x",
        "-C main worktree add ../side",
        "clone --bare main a.git",
        "clone --bare main b.git",
        "-C a.git worktree add ../a1",
        "-C a.git worktree add ../a2",
        "-C b.git worktree add ../b1",
    ] {
        git(top, args);
    }
    let moves = ["main", "main/sub", "side", "a1", "a2", "b1"].map(is_move);
    assert_eq!(moves, [false, false, false, true, false, true]);
}

#[test]
fn a_session_without_a_summary_has_moved_if_its_last_project_says_so() {
    for (last_project, warnings) in [("other", 1), ("here", 0), ("gone", 0)] {
        let session = Stored::new();
        let top = session.scratch.path();
        for folder in [top.join("other"), top.join("here"), session.dir.root()] {
            fs::create_dir_all(folder).unwrap();
        }
        let note = json!({"name": "s", "project": top.join(last_project)});
        fs::write(session.file("last-turn.json"), note.to_string()).unwrap();
        assert_eq!(
            session.warnings_in(&top.join("here")).len(),
            warnings,
            "{last_project}"
        );
    }
}

#[test]
fn a_session_runs_while_its_lock_is_held() {
    let session = Stored::new();
    assert!(!session.dir.is_running());
    assert_eq!(fs::read_dir(&session.scratch).unwrap().count(), 0);
    let lock = session.dir.lock().unwrap();
    assert!(session.dir.is_running());
    drop(lock);
    assert!(!session.dir.is_running());
}
