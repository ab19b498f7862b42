use std::fmt::Write;
use std::time::Duration;

use junie_protocol::{DeniedCall, TurnStatus};

use crate::*;

const ERROR: &str = r#"{"type":"error","message":"Out of credit"}"#;

#[test]
fn every_ending_as_a_script_reads_it() {
    let mut completed = decode(&[SESSION, PRICED_RESULT]).report;
    completed.duration = Duration::from_micros(1_500_900);
    completed.denied = vec![DeniedCall::new("bash", "git push", "It publishes.")];
    completed.output = Some(serde_json::json!({"ok": true}));
    let mut failed = decode(&[SESSION, ERROR]).report;
    failed.advise("Try again.");
    let cancelled = decode_ending(&[SESSION], Ending::Cancelled).report;
    let refused = Report::refused("junie_prompt_empty", "No prompt.");

    let mut shown = String::new();
    for (report, mode) in [
        (&completed, Mode::Stream),
        (&failed, Mode::Stream),
        (&cancelled, Mode::Stream),
        (&refused, Mode::Stream),
        (&refused, Mode::Direct),
    ] {
        writeln!(shown, "# {}, {mode}", report.status()).unwrap();
        for event in report.closing_events(mode) {
            writeln!(shown, "{}", serde_json::to_string(&event).unwrap()).unwrap();
        }
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn after_an_error_junie_gets_a_moment_for_its_usage() {
    let waiting = decode(&[SESSION, ERROR]);
    assert_eq!(
        waiting.directive,
        Directive::StopAfter(Duration::from_secs(1))
    );

    let step = r#"{"type":"step","name":"ls"}"#;
    let turn = decode(&[SESSION, ERROR, step, PRICED_RESULT]);
    assert_eq!(
        (turn.code(), turn.directive),
        ("junie_cli_error", Directive::Stop)
    );
    let rows = turn.failure().usage.iter().cloned().map(Event::Usage);
    assert_eq!(turn.events, rows.collect::<Vec<_>>());
    assert_eq!((turn.events.len(), turn.failure().changes.len()), (2, 2));
    assert_eq!(turn.report.confirmed_id(), None);
}

#[test]
fn a_result_without_an_answer_still_has_its_cost() {
    let turn = decode(&[SESSION, &PRICED_RESULT.replace(r#""Done.""#, "null")]);
    assert_eq!(turn.code(), "junie_protocol_invalid_result");
    assert_eq!(turn.report.result().cost_usd, Some(0.75));
}

#[test]
fn an_unknown_cost_is_absent_and_a_huge_one_is_a_number() {
    let cost = |rows: &str| {
        let result = RESULT.replace("[]", &format!("[{rows},{rows}]"));
        decode(&[SESSION, &result]).report.result().cost_usd
    };
    assert_eq!(cost(r#"{"model":"m","calls":1}"#), None);
    assert_eq!(cost(r#"{"model":"m","calls":1,"cost":0}"#), Some(0.0));
    assert_eq!(
        cost(r#"{"model":"m","calls":1,"cost":1e308}"#),
        Some(f64::MAX)
    );
}

#[test]
fn the_callers_own_failure_keeps_the_work_and_only_a_confirmed_id() {
    for (ending, has_id) in [
        (Ending::Exited(0), true),
        (Ending::Exited(3), false),
        (Ending::Stopped, false),
        (Ending::Cancelled, false),
    ] {
        let mut report = decode_ending(&[SESSION, PRICED_RESULT], ending).report;
        let mut expected = report.result();
        assert_eq!((&*expected.answer, expected.input_tokens), ("Done.", 42));
        expected.status = TurnStatus::Failed;
        (expected.code, expected.message) = (Some("mine".into()), Some("No.".into()));

        report.fail("mine", "No.");
        assert_eq!(report.result(), expected);
        assert_eq!(report.confirmed_id().is_some(), has_id);
        assert!(matches!(report.outcome(), Outcome::Failed(it) if it.exit.exit_code == 1));
    }
}

#[test]
fn a_late_cancel_or_a_forgotten_id_leaves_nothing_to_store_and_keeps_the_cost() {
    let completed = decode(&[SESSION, PRICED_RESULT]).report;
    let (mut cancelled, mut failed) = (completed.clone(), completed);
    cancelled.cancel();
    failed.fail("mine", "No.");
    failed.forget_id();
    assert_eq!(cancelled.outcome(), &Outcome::Cancelled);
    for report in [cancelled, failed] {
        assert_eq!(
            (report.confirmed_id(), report.result().cost_usd),
            (None, Some(0.75))
        );
    }
}

#[test]
fn only_a_named_steps_own_stamp_shows_that_a_tool_ran() {
    let mut decoder = Decoder::new().started_at(1000);
    assert_eq!(decoder.unconfirmed_id(), None);
    let mut time_after = |line: &str| {
        let _ = decoder.feed(format!("{line}\n").as_bytes(), &mut Vec::new());
        decoder.latest_step_time()
    };
    for line in [
        SESSION,
        r#"{"type":"step","timestamp":2000,"message":"Thinking"}"#,
        r#"{"type":"system","timestamp":2000,"name":"no tool"}"#,
        r#"{"type":"step","timestamp":2000,"name":"TASK RESULT"}"#,
        r#"{"type":"step","name":"unstamped"}"#,
    ] {
        assert_eq!(time_after(line), None, "{line}");
    }
    assert_eq!(
        time_after(r#"{"type":"step","timestamp":1500,"name":"ls"}"#),
        Some(1500)
    );
    assert_eq!(
        time_after(r#"{"type":"step","timestamp":5,"name":"old"}"#),
        Some(1500)
    );
    assert_eq!(decoder.unconfirmed_id().unwrap().as_str(), "s-1");
}
