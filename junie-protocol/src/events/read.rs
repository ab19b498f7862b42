//! Reads events back from JSON, those of later releases too.

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

use super::event::Event;

/// An [`Event`] that has been read from JSON. It serializes to the same JSON again.
///
/// Unknown fields are skipped. A known type whose data has the wrong shape is an error.
///
/// ```
/// use junie_protocol::{Exit, ReadEvent};
///
/// let read = |line| serde_json::from_str::<ReadEvent>(line).unwrap();
/// assert_eq!(read(r#"{"type":"exit","data":{"exitCode":0}}"#), ReadEvent::Exit(Exit::new(0)));
/// assert!(matches!(read(r#"{"type":"novel"}"#), ReadEvent::Unknown(event) if event.kind == "novel"));
/// ```
pub type ReadEvent = Event;

impl<'de> Deserialize<'de> for Event {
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
            "verdict" => from_value(data).map(Self::Verdict),
            _ => Ok(Self::Unknown(UnknownEvent { kind, data })),
        };
        event.map_err(de::Error::custom)
    }
}

/// An event whose data is left as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnknownEvent {
    /// Its `type`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its `data`, or `null`.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub data: Value,
}
