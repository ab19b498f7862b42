//! Commands that must pass, and how often a failure sends the agent back.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use junie_checks::*;
use junie_fixtures::Helper;
use junie_process::SystemLauncher;
use junie_scrub::KnownSecrets;
use serde_json::json;

const KEY: &str = "perm-FAKE-0123456789";

fn secrets() -> KnownSecrets {
    KnownSecrets::new([KEY.into()])
}

async fn send_backs(checks: &Checks, answer: &str) -> usize {
    let mut count = 0;
    while checks.send_back(Some(answer)).await.is_some() {
        count += 1;
    }
    count
}

fn verify(line: &str, project: &Path) -> Verify {
    Verify::new(line, project, Arc::new(SystemLauncher))
}

async fn failure(verify: Verify) -> String {
    let checks = Checks::new().with(verify.secrets(secrets()));
    let error = checks.conclude("").await.unwrap_err();
    assert_eq!(error.code, "junie_verify_failed");
    error.to_string()
}

#[tokio::test]
async fn a_wrong_answer_is_sent_back_three_times() {
    let schema = OutputSchema::new(&json!({"required": ["ok"], "type": "object"})).unwrap();
    let checks = Checks::new().with(schema).scrub(Arc::new(secrets()));
    assert_eq!(checks.send_back(Some(r#"{"ok": 1}"#)).await, None);
    assert_eq!(checks.send_back(None).await, None);
    assert_eq!(send_backs(&checks, r#"{"fine": 1}"#).await, 3);
    let failure = checks.conclude(r#"{"fine": 1}"#).await.unwrap_err();
    assert_eq!(failure.code, "junie_output_invalid");
    assert!(failure.feedback.contains(r#""ok" is a required"#));

    let escaped = json!({"ok": KEY}).to_string().replace('F', r"\u0046");
    assert_eq!(
        checks.conclude(&escaped).await.unwrap(),
        Some(json!({"ok": "[REDACTED]"}))
    );
}

#[tokio::test]
async fn the_command_runs_again_only_if_it_failed_or_a_tool_ran() {
    let project = tempfile::tempdir().unwrap();
    let runs = || std::fs::read(project.path().join("runs")).unwrap().len();
    let tests = Helper::new().append("runs", ".").only_if_missing("fixed");
    let line = tests.print("1 test failed\n").exit(3).line();
    let checks = Checks::new().with(verify(&line, project.path()));

    let feedback = checks.send_back(None).await.unwrap().feedback;
    assert!(feedback.ends_with("status 3:\n1 test failed"), "{feedback}");
    assert!(checks.conclude("").await.is_err());
    std::fs::write(project.path().join("fixed"), "").unwrap();
    assert_eq!(checks.send_back(None).await, None);
    assert_eq!((checks.conclude("").await, runs()), (Ok(None), 3));
    checks.note_tool_run();
    assert_eq!((checks.conclude("").await, runs()), (Ok(None), 4));
}

#[cfg(unix)]
#[tokio::test]
async fn every_command_and_every_line_must_pass() {
    let root = Path::new("/");
    for (script, expected) in [
        ("true\r\ntrue\r\n", 0),
        ("false\ntrue", 8),
        ("false; true", 8),
        ("no-such-program\ntrue", 1),
        ("/dev/null", 1),
    ] {
        let checks = Checks::new()
            .with(verify("true", root))
            .with(verify(script, root));
        assert_eq!(send_backs(&checks, "").await, expected, "{script}");
        assert_eq!(checks.conclude("").await.is_ok(), expected == 0, "{script}");
    }
}

#[tokio::test]
async fn a_failure_has_the_end_of_both_streams_and_no_key() {
    let root = Path::new("/");
    let keys = Helper::new()
        .print("first\n")
        .print_times(&format!("{KEY}\n"), 20_000);
    let rest = Helper::new()
        .print("out\n")
        .eprint("err\n")
        .print("last\n")
        .exit(1);
    let line = format!("{} && {}", keys.line(), rest.line());
    let message = failure(verify(&line, root)).await;
    assert!(message.ends_with("[REDACTED]\nout\nerr\nlast") && message.len() < 8500);
    assert!(!message.contains("first") && !message.contains("789"));

    // The shell's own complaint.
    let typo = failure(verify("no-such-program", root)).await;
    assert!(typo.contains("no-such-program"), "{typo}");
    assert!(
        failure(verify("true", Path::new("/missing")))
            .await
            .contains("did not run")
    );
    let line = match cfg!(unix) {
        true => "trap 'exit 0' INT; sleep 60".to_owned(),
        false => Helper::new().hang().line(),
    };
    let slow = verify(&line, root).timeout(Duration::from_millis(100));
    assert!(failure(slow).await.contains("time limit of 0.1 s"));
}
