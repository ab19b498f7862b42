//! The checks at `Stop`, and their last word.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use junie_fixtures::Helper;
use junie_hooks::*;
use junie_process::SystemLauncher;
use serde_json::json;

use crate::socket::{KEY, builder, open, policy, secrets};

fn verify(line: &str, project: &Path) -> Verify {
    Verify::new(line, project, Arc::new(SystemLauncher))
}

async fn failure(verify: Verify) -> String {
    let checks = Checks::new().verify(verify).secrets(secrets());
    let error = checks.conclude("").await.unwrap_err();
    assert_eq!(error.code(), "junie_verify_failed");
    error.to_string()
}

#[tokio::test]
async fn a_wrong_answer_is_sent_back_three_times() {
    let schema = OutputSchema::new(&json!({"required": ["ok"], "type": "object"})).unwrap();
    let checks = Arc::new(Checks::new().output_schema(schema).secrets(secrets()));
    let (_gate, socket) = open(builder(Policy::default()).checks(Arc::clone(&checks)));
    assert_eq!(socket.stop(r#"{"ok": 1}"#).await, json!({}));
    assert_eq!(socket.send("Stop", "{}").await.answer().await, json!({}));
    for _ in 0..3 {
        let answer = socket.stop(r#"{"fine": 1}"#).await;
        assert_eq!(answer["decision"], "block");
        assert!(
            answer["reason"]
                .as_str()
                .unwrap()
                .contains(r#""ok" is a required"#)
        );
    }
    assert_eq!(socket.stop("no").await, json!({}));
    assert_eq!(
        checks.conclude("no").await.unwrap_err().code(),
        "junie_output_invalid"
    );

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
    let checks = Arc::new(Checks::new().verify(verify(&line, project.path())));
    let no_writes = policy(json!({"rules": [{"tool": "Write", "decision": "deny"}]}));
    let (gate, socket) = open(builder(no_writes).checks(Arc::clone(&checks)));
    assert!(gate.hooks()["Stop"][0]["hooks"][0]["timeout"].as_u64() > Some(600 + 598));

    let reason = socket.stop("").await["reason"].take();
    assert!(
        reason
            .as_str()
            .unwrap()
            .ends_with("status 3:\n1 test failed"),
        "{reason}"
    );
    assert!(checks.conclude("").await.is_err());
    std::fs::write(project.path().join("fixed"), "").unwrap();
    assert_eq!(socket.stop("").await, json!({}));
    assert_eq!(runs(), 3);

    for (tool, expected) in [("submit", 3), ("Write", 3), ("Read", 4)] {
        socket.call(tool, json!({})).await;
        assert_eq!(checks.conclude("").await.unwrap(), None);
        assert_eq!(runs(), expected, "{tool}");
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
    assert!(message.ends_with("[REDACTED]\nout\nerr\nlast") && message.len() < 8400);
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
