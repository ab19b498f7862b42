//! The crate's entry point: bytes and an exit in, events and one outcome out.

use std::borrow::Cow;
use std::fmt;

use super::directive::Directive;
use super::framing::Lines;
use super::outlet::{Outlet, Redactor};
use super::turn::{LineEnd, Turn};
use super::{options, quote, verdict};
use crate::events::EventSink;
use crate::id::NativeId;
use crate::outcome::{Ending, Outcome};
use crate::report::Report;

/// Decodes the stdout of one turn. See the [crate's front page](crate) for an example.
#[derive(Default)]
pub struct Decoder {
    lines: Lines,
    turn: Turn,
    redactor: Redactor,
}

impl Decoder {
    /// 64 MiB: a `result` may hold whole file bodies.
    pub const DEFAULT_MAX_RECORD_BYTES: usize = options::DEFAULT_MAX_RECORD_BYTES;

    /// A decoder for the first turn of a session.
    pub fn new() -> Self {
        Self::default()
    }

    /// Passes each piece of Junie's text through `redact` before it is shortened, or put in an
    /// event or an outcome. Without this, the decoder removes no secret.
    pub fn redacting(
        mut self,
        redact: impl Fn(&str) -> Cow<'_, str> + Send + Sync + 'static,
    ) -> Self {
        self.redactor = Redactor::new(redact);
        self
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
        let mut out = Outlet::new(sink, &self.redactor);
        let on_line = |line: &[u8]| self.turn.read_line(line, LineEnd::Seen, &mut out);
        if self.lines.split(chunk, limit, on_line).is_err() {
            self.turn.refuse_long_line();
        }
        self.turn.directive()
    }

    /// The id of Junie's `session` record, once that has come. The turn may still fail, so keep
    /// it apart from the ids that [`ConfirmedId`](crate::ConfirmedId) vouches for.
    pub fn unconfirmed_id(&self) -> Option<&NativeId> {
        self.turn.tentative_id.as_ref()
    }

    /// The latest timestamp that a named step itself bore, in epoch milliseconds.
    ///
    /// A time after the turn's start shows that Junie has used a tool in this turn, since a
    /// replayed step keeps its old time. The step that only repeats the answer does not count.
    pub fn latest_step_time(&self) -> Option<u64> {
        self.turn.latest_step_time
    }

    /// Notes that Junie ended its task with its closing call, which only its hooks can see.
    ///
    /// An empty answer is then on purpose, and only a warning. Without this it fails the turn,
    /// since Junie gives one when it reaches its step limit.
    pub fn note_closing_call(&mut self) {
        self.turn.made_closing_call = true;
    }

    /// Ends the turn, given how the process ended and the head of its stderr.
    ///
    /// The last events are in [`Report::closing_events`].
    pub fn report(mut self, ending: Ending, stderr: &str, sink: &mut impl EventSink) -> Report {
        let mut out = Outlet::new(sink, &self.redactor);
        let last_line = self.lines.take_partial();
        self.turn.read_line(&last_line, LineEnd::Missing, &mut out);
        let stderr = quote::stderr_head(stderr, &out);
        verdict::judge(self.turn, ending, stderr, &mut out)
    }

    /// Like [`report`](Self::report), for a caller that needs only the outcome.
    pub fn finish(self, ending: Ending, stderr: &str, sink: &mut impl EventSink) -> Outcome {
        self.report(ending, stderr, sink).into_outcome()
    }
}

// By hand, because a buffered line has not been redacted yet.
impl fmt::Debug for Decoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Decoder").finish_non_exhaustive()
    }
}
