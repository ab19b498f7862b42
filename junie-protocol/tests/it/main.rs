//! The decoder through its public API. Every stream here is synthetic.
#![allow(clippy::unwrap_used, clippy::panic)]

mod failures;
mod framing;
mod laws;
mod reading;
mod records;
mod report;
mod words;

use junie_protocol::{
    Completion, Decoder, Directive, Ending, Event, Failure, Mode, Outcome, Report,
};

const KEY: &str = "perm-FAKE-0123456789";
const SESSION: &str = r#"{"type":"session","timestamp":1,"sessionId":"s-1"}"#;
const RESULT: &str = r#"{"type":"result","timestamp":9,"result":"Done.","errorCode":[]}"#;
const PRICED_RESULT: &str = concat!(
    r#"{"type":"result","timestamp":9,"result":"Done.","#,
    r#""changes":[{"afterRelativePath":"a"},{"beforeRelativePath":"b","afterRelativePath":"c"}],"#,
    r#""errorCode":[{"model":"m","calls":1,"cost":0.5,"inputTokens":40,"cacheInputTokens":7},"#,
    r#"{"model":"n","calls":1,"cost":0.25,"inputTokens":2,"outputTokens":3,"cacheCreateTokens":1}]}"#,
);

#[derive(Debug, PartialEq)]
struct Decoded {
    events: Vec<Event>,
    directive: Directive,
    outcome: Outcome,
    report: Report,
}

impl Decoded {
    fn completion(&self) -> &Completion {
        match &self.outcome {
            Outcome::Completed(completion) => completion,
            other => panic!("not completed: {other:?}"),
        }
    }

    fn failure(&self) -> &Failure {
        match &self.outcome {
            Outcome::Failed(failure) => failure,
            other => panic!("not failed: {other:?}"),
        }
    }

    fn code(&self) -> &str {
        &self.failure().problem.code
    }

    fn warnings(&self) -> Vec<String> {
        let code = |event: &Event| match event {
            Event::Error(problem) => Some(problem.code.to_string()),
            _ => None,
        };
        self.events.iter().filter_map(code).collect()
    }

    /// All events as a host reads them, the closing ones included.
    fn json(&self) -> String {
        let closing = self.report.closing_events(Mode::Stream);
        let events = self.events.iter().chain(&closing);
        events
            .map(|event| serde_json::to_string(event).unwrap() + "\n")
            .collect()
    }
}

fn decode_chunks<'a>(
    decoder: Decoder,
    chunks: impl IntoIterator<Item = &'a [u8]>,
    ending: Ending,
    stderr: &str,
) -> Decoded {
    let mut decoder = decoder.redacting(|text| text.replace(KEY, "[KEY]").into());
    let mut events = Vec::new();
    let mut directive = Directive::Continue;
    for chunk in chunks {
        directive = decoder.feed(chunk, &mut events);
    }
    let report = decoder.report(ending, stderr, &mut events);
    Decoded {
        events,
        directive,
        outcome: report.outcome().clone(),
        report,
    }
}

fn decode_with(decoder: Decoder, lines: &[&str], ending: Ending, stderr: &str) -> Decoded {
    let stdout = lines.join("\n") + "\n";
    decode_chunks(decoder, [stdout.as_bytes()], ending, stderr)
}

fn decode_ending(lines: &[&str], ending: Ending) -> Decoded {
    decode_with(Decoder::new(), lines, ending, "")
}

fn decode(lines: &[&str]) -> Decoded {
    decode_ending(lines, Ending::Exited(0))
}

fn decode_bytes(stdout: &[u8]) -> Decoded {
    decode_chunks(Decoder::new(), [stdout], Ending::Exited(0), "")
}
