//! Chunking changes nothing, every tool call is closed, and only a whole turn yields an id.
#![no_main]

use junie_protocol::{Content, Decoder, Ending, Event, Outcome};

fn decode(data: &[u8], chunk: usize, exit: i32) -> (Vec<Event>, Outcome) {
    let (mut decoder, mut events) = (Decoder::new().max_record_bytes(2000), Vec::new());
    for chunk in data.chunks(chunk) {
        let _ = decoder.feed(chunk, &mut events);
    }
    let outcome = decoder.finish(Ending::Exited(exit), "", &mut events);
    (events, outcome)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (events, outcome) = decode(data, usize::MAX, 0);
    assert!(decode(data, data.len() % 13 + 1, 0) == (events.clone(), outcome.clone()));
    assert!(matches!(decode(data, usize::MAX, 1).1, Outcome::Failed(_)));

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
    if let Outcome::Completed(done) = outcome {
        let text = String::from_utf8_lossy(data);
        let has = |word: &str| text.contains(word) || text.contains("\\u");
        assert!(done.id.is_some() && has("sessionId") && has("errorCode"));
    }
});
