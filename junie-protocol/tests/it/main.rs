//! The decoder through its public API. Every stream here is synthetic.
#![allow(clippy::unwrap_used, clippy::panic)]

mod failures;
mod framing;
mod laws;
mod records;
mod words;

use std::borrow::Cow;

use junie_protocol::{Completion, Decoder, Directive, Ending, Event, EventSink, Failure, Outcome};
use proptest::test_runner::{Config, RngSeed};

const KEY: &str = "perm-FAKE-0123456789";
const SESSION: &str = r#"{"type":"session","timestamp":1,"sessionId":"s-1"}"#;
const RESULT: &str = r#"{"type":"result","timestamp":9,"result":"Done.","errorCode":[]}"#;

#[derive(Default)]
struct Redacting(Vec<Event>);

impl EventSink for Redacting {
    fn emit(&mut self, event: Event) {
        self.0.push(event);
    }

    fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        text.replace(KEY, "[KEY]").into()
    }
}

#[derive(Debug, PartialEq)]
struct Decoded {
    events: Vec<Event>,
    directive: Directive,
    outcome: Outcome,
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

    fn code(&self) -> &'static str {
        self.failure().problem.code
    }

    fn warnings(&self) -> Vec<&'static str> {
        let code = |event: &Event| match event {
            Event::Error(problem) => Some(problem.code),
            _ => None,
        };
        self.events.iter().filter_map(code).collect()
    }

    /// All events as a host reads them, the closing ones included.
    fn json(&self) -> String {
        let closing = self.outcome.closing_events();
        let events = self.events.iter().chain(&closing);
        events
            .map(|event| serde_json::to_string(event).unwrap() + "\n")
            .collect()
    }
}

fn decode_chunks<'a>(
    mut decoder: Decoder,
    chunks: impl IntoIterator<Item = &'a [u8]>,
    ending: Ending,
    stderr: &str,
) -> Decoded {
    let mut sink = Redacting::default();
    let mut directive = Directive::Continue;
    for chunk in chunks {
        directive = decoder.feed(chunk, &mut sink);
    }
    let outcome = decoder.finish(ending, stderr, &mut sink);
    Decoded {
        events: sink.0,
        directive,
        outcome,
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

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(2651),
        failure_persistence: None,
        ..Config::default()
    }
}
