//! Chunking changes nothing, every tool call is closed, every event reads back, and only a whole
//! turn yields an id.
#![no_main]

use junie_protocol::{Content, Decoder, Ending, Event, Mode, Outcome, ReadEvent, Report};

fn decode(data: &[u8], chunk: usize, exit: i32) -> (Vec<Event>, Report) {
    let (mut decoder, mut events) = (Decoder::new().max_record_bytes(2000), Vec::new());
    for chunk in data.chunks(chunk) {
        let _ = decoder.feed(chunk, &mut events);
    }
    let report = decoder.report(Ending::Exited(exit), "", &mut events);
    (events, report)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (events, report) = decode(data, usize::MAX, 0);
    assert!(decode(data, data.len() % 13 + 1, 0) == (events.clone(), report.clone()));
    assert!(decode(data, usize::MAX, 1).1.result().code.is_some());

    let mut open_call = None;
    for event in &events {
        match event {
            Event::Message(message) => match &message.content {
                Content::ToolUse(call) => assert!(open_call.replace(&call.id).is_none()),
                Content::ToolResult(result) => {
                    assert_eq!(open_call.take(), Some(&result.tool_use_id))
                }
                _ => {}
            },
            Event::Error(problem) => assert!(!problem.fatal),
            other => assert!(matches!(other, Event::Usage(_))),
        }
    }
    assert_eq!(open_call, None);
    for event in events
        .into_iter()
        .chain(report.closing_events(Mode::Stream))
    {
        let read: ReadEvent = serde_json::from_value(serde_json::json!(event)).unwrap();
        assert_eq!(read, event);
    }
    if let Outcome::Completed(done) = report.outcome() {
        let text = String::from_utf8_lossy(data);
        let has = |word: &str| text.contains(word) || text.contains("\\u");
        assert!(done.id.is_some() && has("sessionId") && has("errorCode"));
    }
});
