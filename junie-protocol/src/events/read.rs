//! Events as a program reads them back, from this release or a later one.

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};

use super::event::Event;
use super::init::Init;
use super::message::Message;
use super::operation::Operation;
use super::problem::{Exit, Problem};
use super::turn_result::TurnResult;
use super::usage::Usage;

/// An [`Event`] that has been read from JSON, and that serializes to the same JSON again.
///
/// It is a type of its own because a [`Problem`]'s code lives as long as the program does, and a
/// code that was read cannot. Unknown fields are skipped. A known type whose data has the wrong
/// shape is an error.
///
/// ```
/// use junie_protocol::{Exit, ReadEvent};
///
/// let read = |line| serde_json::from_str::<ReadEvent>(line).unwrap();
/// assert_eq!(read(r#"{"type":"exit","data":{"exitCode":0}}"#), ReadEvent::Exit(Exit::new(0)));
/// assert!(matches!(read(r#"{"type":"novel"}"#), ReadEvent::Unknown(event) if event.kind == "novel"));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", content = "data", rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReadEvent {
    /// See [`Event::Init`].
    Init(Init),
    /// See [`Event::Message`].
    Message(Message),
    /// See [`Event::Usage`].
    Usage(Usage),
    /// See [`Event::Error`].
    Error(ReadProblem),
    /// See [`Event::Stop`].
    Stop,
    /// See [`Event::Exit`].
    Exit(Exit),
    /// See [`Event::Result`].
    Result(TurnResult),
    /// See [`Event::Operation`].
    Operation(Operation),
    /// A type that this release does not have.
    #[serde(untagged)]
    Unknown(UnknownEvent),
}

impl ReadEvent {
    /// The same as an [`Event`], unless it is an error or of an unknown type.
    pub fn into_event(self) -> Option<Event> {
        match self {
            Self::Init(init) => Some(Event::Init(init)),
            Self::Message(message) => Some(Event::Message(message)),
            Self::Usage(usage) => Some(Event::Usage(usage)),
            Self::Stop => Some(Event::Stop),
            Self::Exit(exit) => Some(Event::Exit(exit)),
            Self::Result(result) => Some(Event::Result(result)),
            Self::Operation(operation) => Some(Event::Operation(operation)),
            Self::Error(_) | Self::Unknown(_) => None,
        }
    }
}

impl From<Event> for ReadEvent {
    fn from(event: Event) -> Self {
        match event {
            Event::Init(init) => Self::Init(init),
            Event::Message(message) => Self::Message(message),
            Event::Usage(usage) => Self::Usage(usage),
            Event::Error(problem) => Self::Error(problem.into()),
            Event::Stop => Self::Stop,
            Event::Exit(exit) => Self::Exit(exit),
            Event::Result(result) => Self::Result(result),
            Event::Operation(operation) => Self::Operation(operation),
        }
    }
}

impl<'de> Deserialize<'de> for ReadEvent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde_json::from_value;

        let UnknownEvent { kind, data } = UnknownEvent::deserialize(deserializer)?;
        let event = match kind.as_str() {
            "init" => from_value(data).map(Self::Init),
            "message" => from_value(data).map(Self::Message),
            "usage" => from_value(data).map(Self::Usage),
            "error" => from_value(data).map(Self::Error),
            "stop" => Ok(Self::Stop),
            "exit" => from_value(data).map(Self::Exit),
            "result" => from_value(data).map(Self::Result),
            "operation" => from_value(data).map(Self::Operation),
            _ => Ok(Self::Unknown(UnknownEvent { kind, data })),
        };
        event.map_err(de::Error::custom)
    }
}

/// An event whose data is left as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UnknownEvent {
    /// Its `type`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its `data`, or `null`.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub data: Value,
}

/// A [`Problem`] that owns its code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReadProblem {
    /// What happened and what to do next, for a person.
    pub message: String,
    /// The stable code, for a program.
    pub code: String,
    /// Further facts, which depend on the code.
    #[serde(default)]
    pub details: Map<String, Value>,
    /// Whether the turn failed because of it.
    pub fatal: bool,
}

impl From<Problem> for ReadProblem {
    fn from(problem: Problem) -> Self {
        Self {
            message: problem.message,
            code: problem.code.to_owned(),
            details: problem.details,
            fatal: problem.fatal,
        }
    }
}
