//! The events of a turn, and where they go.

use serde::Serialize;

use super::init::Init;
use super::message::Message;
use super::operation::Operation;
use super::problem::{Exit, Problem};
use super::read::UnknownEvent;
use super::turn_result::TurnResult;
use super::usage::Usage;
use super::verdict::Verdict;

/// Receives events as a [`Decoder`](crate::Decoder) makes them.
pub trait EventSink {
    /// Takes the next event.
    fn emit(&mut self, event: Event);
}

impl EventSink for Vec<Event> {
    fn emit(&mut self, event: Event) {
        self.push(event);
    }
}

/// One thing that happened in a turn.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", content = "data", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Event {
    /// First, once the turn has been accepted.
    Init(Init),
    /// A step, its result, a remark or the answer.
    Message(Message),
    /// What one model consumed. It comes before `stop`.
    Usage(Usage),
    /// A warning, or the turn's one fatal error.
    Error(Problem),
    /// The turn is over: its id is stored, its files are clean and its lock is free.
    Stop,
    /// Last.
    Exit(Exit),
    /// Everything about how the turn came out. Each turn has one, before `stop` and `exit`.
    Result(TurnResult),
    /// A label for what is going on while Junie is silent.
    Operation(Operation),
    /// What was decided about a tool call. It is sent only on request, as with `run --verbose`.
    Verdict(Verdict),
    /// A type from a later release. Only reading gives one.
    #[serde(untagged)]
    #[cfg_attr(feature = "schema", schemars(skip, !untagged))]
    Unknown(UnknownEvent),
}
