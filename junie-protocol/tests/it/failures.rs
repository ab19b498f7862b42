use std::fmt::Write;
use std::time::Duration;

use crate::*;

const BAD_RESULT: &str = r#"{"type":"result","result":"x"}"#;
const ERROR: &str = r#"{"type":"error","message":"Out of credit"}"#;
const SYSTEM: &str = r#"{"type":"system","message":"Provider is down"}"#;
const WAIT: Directive = Directive::StopAfter(Duration::from_secs(1));

#[test]
fn failures_as_users_read_them() {
    let resume = |lines: &[&str]| {
        let decoder = Decoder::new().resuming("s-0".parse().unwrap());
        decode_with(decoder, lines, Ending::Exited(0), "")
    };
    let with_stderr = |lines: &[&str], ending| {
        let stderr = "Picked up JAVA_TOOL_OPTIONS: -Dx\nPicked up a cold: achoo\nInvalid model\n";
        decode_with(Decoder::new(), lines, ending, stderr)
    };
    let sign_in = [
        SESSION,
        r#"{"type":"system","message":"Authorization failed"}"#,
        RESULT,
    ];
    let byok = Decoder::new().key_variable("JUNIE_OPENAI_API_KEY");
    let noise = [
        "NOTE: Picked up JDK_JAVA_OPTIONS: x",
        "first noise",
        "second noise",
    ];
    let cases = [
        (
            "error record",
            with_stderr(&[SYSTEM, ERROR], Ending::Exited(0)),
        ),
        (
            "bare error record",
            decode(&[r#"{"type":"error","message":5}"#]),
        ),
        (
            "sign-in",
            decode_with(byok, &sign_in, Ending::Exited(1), ""),
        ),
        (
            "exit",
            with_stderr(
                &[
                    "noise",
                    SYSTEM,
                    r#"{"type":"x"}"#,
                    r#"{"type":"step","message":"no"}"#,
                ],
                Ending::Exited(7),
            ),
        ),
        (
            "exit with noise only",
            with_stderr(&noise, Ending::Exited(2)),
        ),
        ("signal", decode_ending(&[SESSION], Ending::Signalled(9))),
        ("empty", with_stderr(&noise, Ending::Exited(0))),
        (
            "incomplete",
            with_stderr(&[SESSION, SYSTEM], Ending::Exited(0)),
        ),
        ("no session", decode(&[RESULT])),
        ("forgotten", resume(&[RESULT])),
        ("mismatch", resume(&[SESSION, RESULT])),
        (
            "changed",
            decode(&[SESSION, r#"{"type":"session","sessionId":"s-2"}"#]),
        ),
        (
            "blank id",
            decode(&[r#"{"type":"session","sessionId":" "}"#]),
        ),
        (
            "unknown terminal",
            decode(&[SESSION, r#"{"type":"TaskFailed"}"#]),
        ),
        (
            "too large",
            decode_with(
                Decoder::new().max_record_bytes(9),
                &["", SESSION],
                Ending::Stopped,
                "",
            ),
        ),
        ("broken", decode(&[SYSTEM, r#"{"type":step}"#])),
        ("cut off", decode_bytes(br#"{"type":"st"#)),
        ("not an object", decode(&["[1]"])),
        (
            "wrong field type",
            decode(&[r#"{"type":"step","name":"x","output":{}}"#]),
        ),
        ("no type", decode(&[r#"{"type":4}"#])),
        ("malformed result", decode(&[SESSION, BAD_RESULT])),
        (
            "timeout",
            decode_ending(&[SESSION, ERROR], Ending::TimedOut),
        ),
        (
            "idle",
            decode_ending(&[SESSION, RESULT], Ending::IdleTimedOut),
        ),
    ];
    let mut report = String::new();
    for (name, turn) in cases {
        let Failure { problem, exit, .. } = turn.failure();
        assert!(problem.fatal);
        let details = serde_json::to_string(&problem.details).unwrap();
        let exit = serde_json::to_string(exit).unwrap();
        writeln!(
            report,
            "# {name}: {} {details} {exit}\n{}\n",
            problem.code, problem.message
        )
        .unwrap();
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_result_is_read_strictly() {
    let bodies = [
        r#""errorCode":[]"#,
        r#""result":null,"errorCode":[]"#,
        r#""result":5,"errorCode":[]"#,
        r#""result":"x","errorCode":null"#,
        r#""result":"x","errorCode":0"#,
        r#""result":"x","errorCode":{}"#,
        r#""result":"x","errorCode":[null]"#,
        r#""result":"x","errorCode":[["m",1]]"#,
        r#""result":"x","errorCode":[{"calls":1}]"#,
        r#""result":"x","errorCode":[{"model":"m","calls":1},{"model":"m"}]"#,
        r#""result":"x","errorCode":[{"model":"m","calls":"1"}]"#,
        r#""result":"x","errorCode":[{"model":"m","calls":-1}]"#,
        r#""result":"x","errorCode":[{"model":"m","calls":1.5}]"#,
        r#""result":"x","errorCode":[{"model":"m","calls":1,"cost":-0.1}]"#,
        r#""result":"x","errorCode":[{"model":"m","calls":1,"inputTokens":"4"}]"#,
        r#""result":"x","errorCode":[{"model":"m","calls":1,"outputTokens":true}]"#,
    ];
    for body in bodies {
        let bad = format!(r#"{{"type":"result",{body}}}"#);
        for lines in [[SESSION, &bad, RESULT], [SESSION, RESULT, &bad]] {
            let turn = decode(&lines);
            assert_eq!(
                (turn.code(), turn.directive),
                ("junie_protocol_invalid_result", WAIT),
                "{bad}"
            );
        }
    }
}

#[test]
fn a_shape_error_hides_no_cause() {
    for symptom in [BAD_RESULT, r#"{"type": "result","result":"cu"#] {
        let exited = decode_ending(&[SESSION, symptom, "noise", SYSTEM], Ending::Exited(3));
        assert_eq!(
            (exited.code(), exited.directive),
            ("junie_process_exit", WAIT)
        );
        assert!(
            exited
                .failure()
                .problem
                .message
                .contains("Provider is down")
        );

        let explained = decode_ending(&[SESSION, symptom, ERROR], Ending::Exited(3));
        assert_eq!(
            (explained.code(), explained.directive),
            ("junie_cli_error", WAIT)
        );
        assert_eq!(explained.failure().exit.exit_code, 3);

        assert_eq!(decode(&[ERROR, symptom]).code(), "junie_cli_error");
    }
}

#[test]
fn a_late_system_message_explains_a_bad_exit() {
    let late_step = r#"{"type":"step","message":"other"}"#;
    let turn = decode_ending(&[SESSION, RESULT, SYSTEM, late_step], Ending::Exited(1));
    assert!(turn.failure().problem.message.ends_with("Provider is down"));
}

#[test]
fn an_exit_that_the_caller_caused_is_no_cause() {
    let turn = decode_ending(&[SESSION, BAD_RESULT], Ending::Stopped);
    assert_eq!(
        (turn.code(), turn.failure().exit.exit_code),
        ("junie_protocol_invalid_result", 1)
    );
}

#[test]
fn nothing_is_shown_after_a_fatal_record() {
    let turn = decode_ending(
        &["{broken", ERROR, SESSION, SYSTEM, RESULT],
        Ending::Exited(4),
    );
    assert_eq!(
        (turn.code(), turn.directive),
        ("junie_protocol_invalid_json", Directive::Stop)
    );
    assert_eq!(turn.events, []);
}

#[test]
fn an_id_that_holds_a_secret_is_never_confirmed() {
    let session = format!(r#"{{"type":"session","sessionId":"s-{KEY}"}}"#);
    assert_eq!(
        decode(&[&session, RESULT]).code(),
        "junie_protocol_session_id_missing"
    );
}

#[test]
fn the_same_id_resumes() {
    let decoder = Decoder::new().resuming("s-1".parse().unwrap());
    let turn = decode_with(decoder, &[SESSION, RESULT], Ending::Exited(0), "");
    assert_eq!(turn.completion().answer, "Done.");
}

#[test]
fn a_cancel_is_no_error_whatever_junie_says_on_its_way_out() {
    let turn = decode_ending(&[SESSION, ERROR], Ending::Cancelled);
    assert_eq!((turn.events, turn.outcome), (vec![], Outcome::Cancelled));
}

#[test]
fn direct_mode_goes_by_the_status() {
    let judged = |ending| match Outcome::of_direct_mode(ending) {
        Outcome::Completed(completion) if completion.id.is_none() => "completed".into(),
        Outcome::Failed(failure) => failure.problem.code,
        Outcome::Cancelled => "cancelled".into(),
        other => panic!("{other:?}"),
    };
    assert_eq!(judged(Ending::Exited(0)), "completed");
    assert_eq!(judged(Ending::Exited(2)), "junie_process_exit");
    assert_eq!(judged(Ending::Signalled(9)), "junie_process_exit");
    assert_eq!(judged(Ending::TimedOut), "junie_turn_timeout");
    for ending in [Ending::Exited(130), Ending::Signalled(2), Ending::Cancelled] {
        assert_eq!(judged(ending), "cancelled");
    }
}
