//! The crate's entry point: bytes and an exit in, events and one outcome out.

use std::fmt;
use std::time::Duration;

use crate::framing::Lines;
use crate::turn::{LineEnd, Phase, Turn};
use crate::{Ending, EventSink, NativeId, Outcome, quote, verdict};

/// What the caller must do about Junie's process. The list is closed, so none can be overlooked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "a Junie that is not stopped after a fatal error goes on editing unseen"]
pub enum Directive {
    /// Let it work.
    Continue,
    /// The turn has failed, and Junie may be about to say why. Keep feeding the decoder, and
    /// stop Junie unless it exits within this time of the first such directive.
    StopAfter(Duration),
    /// The turn has failed. Stop Junie now.
    Stop,
}

pub(crate) struct Options {
    pub(crate) resume: Option<NativeId>,
    pub(crate) model: Option<String>,
    pub(crate) key_variables: Vec<String>,
    pub(crate) max_record_bytes: usize,
    pub(crate) started_at: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            resume: None,
            model: None,
            key_variables: vec!["JUNIE_API_KEY".to_owned()],
            max_record_bytes: Decoder::DEFAULT_MAX_RECORD_BYTES,
            started_at: 0,
        }
    }
}

/// Decodes the stdout of one turn. See the [crate's front page](crate) for an example.
#[derive(Default)]
pub struct Decoder {
    lines: Lines,
    turn: Turn,
}

impl Decoder {
    /// 64 MiB: a `result` may hold whole file bodies.
    pub const DEFAULT_MAX_RECORD_BYTES: usize = 67_108_864;

    /// A decoder for the first turn of a session.
    pub fn new() -> Self {
        Self::default()
    }

    /// Requires Junie to open this session, and no other.
    pub fn resuming(mut self, id: NativeId) -> Self {
        self.turn.options.resume = Some(id);
        self
    }

    /// Names the model that the host asked for in text messages.
    pub fn model(mut self, model: impl Into<String>) -> Self {
        self.turn.options.model = Some(model.into());
        self
    }

    /// Adds a variable that the advice after a failed sign-in offers besides `JUNIE_API_KEY`.
    pub fn key_variable(mut self, name: impl Into<String>) -> Self {
        self.turn.options.key_variables.push(name.into());
        self
    }

    /// Fails the turn as soon as a line grows past this many bytes before its LF.
    pub fn max_record_bytes(mut self, limit: usize) -> Self {
        self.turn.options.max_record_bytes = limit;
        self
    }

    /// Sets the turn's start in epoch milliseconds. It dates records that come before any
    /// timestamp, and keeps the usage ids of two turns apart.
    pub fn started_at(mut self, epoch_millis: u64) -> Self {
        self.turn.options.started_at = epoch_millis;
        self
    }

    /// Reads the next piece of stdout, which may end anywhere.
    pub fn feed(&mut self, chunk: &[u8], sink: &mut impl EventSink) -> Directive {
        let limit = self.turn.options.max_record_bytes;
        let on_line = |line: &[u8]| self.turn.read_line(line, LineEnd::Seen, sink);
        if self.lines.split(chunk, limit, on_line).is_err() {
            self.turn.refuse_long_line();
        }
        match &self.turn.phase {
            Phase::Faulted(fault) => fault.directive(),
            _ => Directive::Continue,
        }
    }

    /// Ends the turn, given how the process ended and the head of its stderr.
    ///
    /// The last events are in [`Outcome::closing_events`].
    pub fn finish(mut self, ending: Ending, stderr: &str, sink: &mut impl EventSink) -> Outcome {
        let last_line = self.lines.take_partial();
        self.turn.read_line(&last_line, LineEnd::Missing, sink);
        let stderr = quote::stderr_head(stderr, sink);
        verdict::judge(self.turn, ending, stderr, sink)
    }
}

// By hand, because a buffered line has not been redacted yet.
impl fmt::Debug for Decoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Decoder").finish_non_exhaustive()
    }
}
