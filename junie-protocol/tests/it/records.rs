use junie_protocol::{ChangeKind, CliVersion, Content, Effort, Init};

use crate::*;

#[test]
fn a_whole_turn_as_the_host_reads_it() {
    let lines = [
        r#"{"type":"system","message":"Starting","details":"Starting","output":"up"}"#,
        SESSION,
        r#"{"type":"step","timestamp":2,"name":"cat a.py","message":"m","details":"d","output":"o"}"#,
        r#"{"type":"step","name":"Opened file","details":"a.txt","output":null}"#,
        r#"{"type":"step","timestamp":-4,"name":"Bare"}"#,
        r#"{"type":"step","timestamp":5,"name":" ","message":"Thinking"}"#,
        r#"{"type":"system","timestamp":6,"name":"no tool","message":"Note"}"#,
        r#"{"type":"step"}"#,
        r#"{"type":"step","name":"TASK RESULT","details":"Done."}"#,
        r#"{"type":"result","timestamp":9,"result":"Done.","errorCode":[
            {"model":"main","calls":2,"cost":9.2E-4,"inputTokens":40,"cacheInputTokens":100,"cacheCreateTokens":7,"outputTokens":20},
            {"model":"small","calls":0,"cost":null}]}"#,
    ]
    .map(|line| line.replace('\n', ""));
    let lines = lines.each_ref().map(String::as_str);
    let decoder = Decoder::new().model("sonnet").started_at(1000);
    let turn = decode_with(decoder, &lines, Ending::Exited(0), "ignored");

    insta::assert_snapshot!(turn.json());
    assert_eq!(turn.directive, Directive::Continue);
    assert_eq!(turn.completion().usage.len(), 2);
    assert_eq!(
        turn.completion().id.as_ref().unwrap().native().to_string(),
        "s-1"
    );
}

#[test]
fn init_as_the_host_reads_it() {
    let version = CliVersion::find_in("Junie version: 26.8.10 (2651.4)").unwrap();
    let mut init = Init::new("review", "/srv/app", version);
    init.effort = Some(Effort::High);
    insta::assert_snapshot!(serde_json::to_string(&Event::Init(init)).unwrap());
}

#[test]
fn a_tool_call_knows_its_step_name() {
    let turn = decode(&[r#"{"type":"step","name":"Opened file"}"#]);
    let Event::Message(message) = &turn.events[0] else {
        panic!()
    };
    let Content::ToolUse(call) = &message.content else {
        panic!()
    };
    assert_eq!(call.step_name(), "Opened file");
}

#[test]
fn changes_keep_paths_and_drop_bodies() {
    let result = r#"{"type":"result","result":"x","errorCode":[],"changes":[
        {"afterRelativePath":"new","afterContent":{"text":"BODY"}},
        {"beforeRelativePath":"same","afterRelativePath":"same"},
        {"beforeRelativePath":"gone","afterRelativePath":null},
        {"beforeRelativePath":"old","afterRelativePath":"moved"},
        {}, ["a","b"], 7]}"#;
    let turn = decode(&[SESSION, &result.replace('\n', "")]);

    let changes = turn.completion().changes.iter();
    let changes: Vec<_> = changes.map(|c| (c.path.as_str(), c.kind.clone())).collect();
    let expected = [
        ("new", ChangeKind::Added),
        ("same", ChangeKind::Modified),
        ("gone", ChangeKind::Deleted),
        ("moved", ChangeKind::Renamed { from: "old".into() }),
    ];
    assert_eq!(changes, expected);
    assert!(!format!("{turn:?}").contains("BODY"));
}

#[test]
fn warnings_as_users_read_them() {
    let turn = decode(&[
        "Junie 26.8.10 (2651.4) (pid=15): log file: x.log",
        SESSION,
        SESSION,
        r#"{"type":"eap-decoration","message":{"error":true},"name":[1],"output":false}"#,
        r#"{"type":"result","result":" ","errorCode":[]}"#,
        r#"{"type":"step","name":7}"#,
        r#"{"type":"session","sessionId":"other"}"#,
        RESULT,
    ]);
    insta::assert_snapshot!(turn.json());
    assert_eq!(turn.report.confirmed_id().unwrap().native().as_str(), "s-1");
}

#[test]
fn warnings_are_capped() {
    let mut lines = vec!["noise"; 500];
    lines.extend([SESSION, RESULT]);
    let mut expected = vec!["junie_protocol_noise"; 19];
    expected.push("junie_protocol_diagnostics_capped");
    assert_eq!(decode(&lines).warnings(), expected);
}

#[test]
fn unknown_types_are_judged_by_their_words() {
    let with_type = |kind: &str| decode(&[SESSION, &format!(r#"{{"type":"{kind}"}}"#), RESULT]);
    let fatal = "FutureAgentFailureEvent LLMErrorEvent ERROR tool_failed fatal run.aborted \
        userCancelled terminal AgentTerminalEvent agent-completed RunFinishedEvent \
        SESSION_TERMINATED task.stopped myTaskEnded http500Error taskFAILED";
    for kind in fatal.split_whitespace() {
        assert_eq!(
            with_type(kind).code(),
            "junie_protocol_unknown_terminal",
            "{kind}"
        );
    }
    let ordinary = "mystery terror errors TerminalBlockUpdatedEvent terminal_output event \
        toolCompleted completed_task subtask_ended task_started taskStepFinished 42";
    for kind in ordinary.split_whitespace() {
        let turn = with_type(kind);
        assert_eq!(turn.warnings(), ["junie_protocol_unknown_event"], "{kind}");
        turn.completion();
    }
}

#[test]
fn every_text_is_redacted_before_it_is_shortened() {
    let at_the_cut = |limit: usize| "x".repeat(limit - 12) + KEY + &"y".repeat(50);
    let lines = [
        at_the_cut(200),
        SESSION.to_owned(),
        format!(r#"{{"type":"{KEY}"}}"#),
        format!(
            r#"{{"type":"step","name":"{KEY}","message":"{KEY}","details":"{KEY}","output":"{KEY}"}}"#
        ),
        format!(r#"{{"type":"system","message":"{}"}}"#, at_the_cut(2000)),
        format!(
            r#"{{"type":"result","result":"{KEY}","errorCode":[{{"model":"{KEY}","calls":1}}],"changes":[{{"afterRelativePath":"{KEY}"}}]}}"#
        ),
    ];
    let lines = lines.each_ref().map(String::as_str);
    for ending in [Ending::Exited(0), Ending::Exited(1)] {
        let turn = decode_with(Decoder::new(), &lines, ending, &at_the_cut(2000));
        assert!(!format!("{turn:?}").contains("perm-"));
        assert!(turn.json().contains("x[KEY]yyyyyyy…"));
    }
}

#[test]
fn debug_output_hides_the_buffer() {
    let mut decoder = Decoder::new();
    let _ = decoder.feed(KEY.as_bytes(), &mut Vec::new());
    assert_eq!(format!("{decoder:?}"), "Decoder { .. }");
}

#[test]
fn a_plain_list_is_a_sink_that_redacts_nothing() {
    let mut events = Vec::new();
    let _ = Decoder::new().feed(format!("{KEY}\n").as_bytes(), &mut events);
    assert!(format!("{events:?}").contains(KEY));
}

#[test]
fn a_negative_number_is_neither_text_nor_absent() {
    let (mut decoder, mut events) = (junie_protocol::Decoder::new(), Vec::new());
    let directive = decoder.feed(b"{\"type\":\"step\",\"name\":-1}\n", &mut events);
    assert_eq!(directive, junie_protocol::Directive::Stop);
}
