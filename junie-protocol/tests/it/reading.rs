use junie_protocol::{CliVersion, DeniedCall, Effort, Init, Operation, ReadEvent};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::laws::{endings, lines};
use crate::*;

fn values() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec(("[a-z]{1,4}", inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

/// Whole turns, with every type of event.
fn turns() -> impl Strategy<Value = Vec<Event>> {
    let parts = (
        lines(),
        endings(),
        any::<String>(),
        prop::option::of(values()),
    );
    parts.prop_map(|(lines, ending, text, output)| {
        let version = CliVersion::find_in("Junie version: 26.8.10 (2651.4)").unwrap();
        let mut init = Init::new(&text, "/srv/app", version);
        init.asset_diagnostics.extend(output.clone());
        if output.is_some() {
            (init.effort, init.sandbox) = (Some(Effort::Low), Some(text.clone()));
        }
        let mut turn = decode_with(Decoder::new().model(&text), &lines, ending, &text);
        turn.report.denied = vec![DeniedCall::new("bash", &text, "No.")];
        turn.report.output = output;

        let opening = vec![
            Event::Init(init),
            Event::Operation(Operation::started("id", text)),
            Event::Operation(Operation::completed("id")),
        ];
        [
            opening,
            turn.events,
            turn.report.closing_events(Mode::Stream),
        ]
        .concat()
    })
}

#[test]
fn an_operation_has_one_works_shape() {
    assert_eq!(
        json!(Event::Operation(Operation::started("a", "Running"))),
        json!({"type": "operation", "data": {"type": "operation_started", "operationId": "a", "message": "Running"}})
    );
}

#[test]
fn what_is_no_event_is_an_error() {
    for line in [
        "7",
        "{}",
        r#"{"type":7}"#,
        r#"{"type":"exit"}"#,
        r#"{"type":"message","data":{"id":"a","createdAt":1,"content":[]}}"#,
    ] {
        assert!(serde_json::from_str::<ReadEvent>(line).is_err(), "{line}");
    }
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn every_event_reads_back_as_itself(events in turns()) {
        for event in events {
            let line = serde_json::to_string(&event).unwrap();
            let read: ReadEvent = serde_json::from_str(&line).unwrap();
            prop_assert_eq!(serde_json::to_string(&read).unwrap(), line);
            prop_assert_eq!(read, event);
        }
    }

    #[test]
    fn unknown_fields_change_nothing(events in turns(), novel in values()) {
        for event in events {
            let mut line = json!(event);
            line["novel"] = novel.clone();
            line["data"]["novel"] = novel.clone();
            prop_assert_eq!(serde_json::from_value::<ReadEvent>(line).unwrap(), event);
        }
    }

    #[test]
    fn an_unknown_type_is_kept_whole(kind in "x\\PC*", data in values()) {
        let line = json!({"type": kind, "data": [data]});
        let read: ReadEvent = serde_json::from_value(line.clone()).unwrap();
        prop_assert!(matches!(&read, ReadEvent::Unknown(event) if event.kind == kind));
        prop_assert_eq!(json!(read), line);
    }
}
