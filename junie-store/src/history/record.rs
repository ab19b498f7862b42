//! One line of the history. Its own lines have the shape of events, `{"type", "data"}`.

use junie_protocol::{Event, Verdict};
use serde::{Deserialize, Serialize};

/// One thing that the history holds. It serializes to the line that it was read from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", content = "data", rename_all = "lowercase")]
pub enum HistoryRecord {
    /// A turn begins. All up to the next one belongs to it.
    Turn(RecordedTurn),
    /// What was decided about a tool call.
    Verdict(Verdict),
    /// Something is missing here, because of a cap or because a line is damaged.
    Gap {
        /// What is missing, for a person.
        message: String,
    },
    /// An event of the turn.
    #[serde(untagged)]
    Event(Box<Event>),
}

impl HistoryRecord {
    pub(super) fn gap(message: impl Into<String>) -> Self {
        Self::Gap {
            message: message.into(),
        }
    }

    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        let event: Event = serde_json::from_slice(line).ok()?;
        if let Event::Unknown(own) = &event {
            match own.kind.as_str() {
                "turn" => return RecordedTurn::deserialize(&own.data).ok().map(Self::Turn),
                "gap" => return own.data["message"].as_str().map(Self::gap),
                _ => {}
            }
        }
        Some(match event {
            Event::Verdict(verdict) => Self::Verdict(verdict),
            event => Self::Event(Box::new(event)),
        })
    }
}

/// The start of a turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecordedTurn {
    /// Its place in the session, from 1. Turns without history are counted too.
    pub number: u64,
    /// Milliseconds since the Unix epoch.
    pub started_at: u64,
    /// What Junie was asked.
    pub prompt: String,
}
