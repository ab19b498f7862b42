use junie_protocol::Content;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::*;

const HARMLESS: [&str; 7] = [
    r#"{"type":"step","name":"ls","timestamp":7,"message":"m","output":"o"}"#,
    r#"{"type":"step","name":"Läs 😀","details":"\ud83d"}"#,
    r#"{"type":"step","name":"TASK RESULT","details":"Done."}"#,
    r#"{"type":"system","message":"hello"}"#,
    r#"{"type":"mystery"}"#,
    "banner\r",
    "",
];
const FATAL: [&str; 6] = [
    r#"{"type":"error","message":"no"}"#,
    r#"{"type":"result","result":"x"}"#,
    r#"{"type":"RunAborted"}"#,
    r#"{"type":"result","resu"#,
    "{}",
    "7",
];

pub(crate) fn lines() -> impl Strategy<Value = Vec<&'static str>> {
    let line = prop_oneof![
        4 => Just(SESSION),
        3 => Just(PRICED_RESULT),
        6 => select(&HARMLESS[..]),
        1 => select(&FATAL[..]),
    ];
    prop::collection::vec(line, 0..9)
}

pub(crate) fn endings() -> impl Strategy<Value = Ending> {
    let others = [
        Ending::Exited(1),
        Ending::Signalled(9),
        Ending::Stopped,
        Ending::Cancelled,
        Ending::TimedOut,
        Ending::IdleTimedOut,
    ];
    prop_oneof![Just(Ending::Exited(0)), select(others.to_vec())]
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn any_chunking_gives_the_same_events(
        lines in lines(),
        tail in prop::collection::vec(any::<u8>(), 0..20),
        cuts in prop::collection::vec(any::<Index>(), 0..30),
        limit in 40..200usize,
    ) {
        let stdout = [lines.join("\n").as_bytes(), &tail].concat();
        let mut cuts: Vec<usize> = cuts.iter().map(|cut| cut.index(stdout.len() + 1)).collect();
        cuts.extend([0, stdout.len()]);
        cuts.sort_unstable();
        let chunks = cuts.windows(2).map(|pair| &stdout[pair[0]..pair[1]]);

        let decoder = || Decoder::new().max_record_bytes(limit);
        prop_assert_eq!(
            decode_chunks(decoder(), chunks, Ending::Exited(0), ""),
            decode_chunks(decoder(), [&stdout[..]], Ending::Exited(0), "")
        );
    }

    #[test]
    fn an_id_is_confirmed_exactly_after_session_result_and_clean_exit(lines in lines(), ending in endings()) {
        let first = |wanted| lines.iter().position(|line| *line == wanted);
        let in_order = matches!((first(SESSION), first(PRICED_RESULT)), (Some(s), Some(r)) if s < r);
        let nothing_fatal = !lines.iter().any(|line| FATAL.contains(line));

        let outcome = decode_ending(&lines, ending).outcome;
        let confirmed = matches!(outcome, Outcome::Completed(Completion { id: Some(_), .. }));
        prop_assert_eq!(confirmed, in_order && nothing_fatal && ending == Ending::Exited(0));
    }

    #[test]
    fn usage_is_reported_once_whatever_the_ending(lines in lines(), ending in endings()) {
        let turn = decode_ending(&lines, ending);
        let rows = turn.events.iter().filter(|event| matches!(event, Event::Usage(_)));
        let is_priced = lines.contains(&PRICED_RESULT);
        prop_assert_eq!(rows.count(), if is_priced { 2 } else { 0 });
        prop_assert_eq!(turn.report.result().cost_usd, is_priced.then_some(0.75));
    }

    #[test]
    fn every_turn_closes_once_and_every_tool_call_has_its_result(lines in lines(), ending in endings()) {
        let turn = decode_ending(&lines, ending);
        let json = turn.json();
        let failed = matches!(turn.outcome, Outcome::Failed(_));
        prop_assert_eq!(json.matches(r#""fatal":true"#).count(), usize::from(failed));
        prop_assert_eq!(json.matches(r#""type":"stop""#).count(), 1);
        prop_assert_eq!(json.matches(r#""type":"exit""#).count(), 1);
        prop_assert_eq!(json.matches(r#""type":"result""#).count(), 1);
        prop_assert!(json.matches(r#""content":"Done.""#).count() <= 1);

        let mut open_call = None;
        for event in &turn.events {
            let Event::Message(message) = event else { continue };
            match &message.content {
                Content::ToolUse(call) => prop_assert_eq!(open_call.replace(&call.id), None),
                Content::ToolResult(result) => prop_assert_eq!(open_call.take(), Some(&result.tool_use_id)),
                _ => {}
            }
        }
        prop_assert_eq!(open_call, None);
    }
}
