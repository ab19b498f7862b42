//! One line of the history. Its own lines have the shape of events, `{"type", "data"}`.

use junie_protocol::Event;
use serde::{Deserialize, Serialize};

/// One thing that the history holds. It serializes to the line that it was read from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", content = "data", rename_all = "lowercase")]
pub enum HistoryRecord {
    /// A turn begins. All up to the next one belongs to it.
    Turn(RecordedTurn),
    /// What was decided about a tool call.
    Verdict(RecordedVerdict),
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
                "verdict" => {
                    return RecordedVerdict::deserialize(&own.data)
                        .ok()
                        .map(Self::Verdict);
                }
                "gap" => return own.data["message"].as_str().map(Self::gap),
                _ => {}
            }
        }
        Some(Self::Event(Box::new(event)))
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

/// What was decided about a tool call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedVerdict {
    /// Junie's name for the tool.
    pub tool: String,
    /// What the call was about, such as its command or its path.
    pub summary: String,
    /// `allow`, `ask` or `deny`.
    pub decision: String,
    /// Why, or empty.
    pub reason: String,
}

impl RecordedVerdict {
    /// The texts are stored as they are, so they must hold no secret.
    pub fn new(
        tool: impl Into<String>,
        summary: impl Into<String>,
        decision: impl Into<String>,
        reason: impl Into<String>,
    ) -> Self {
        Self {
            tool: tool.into(),
            summary: summary.into(),
            decision: decision.into(),
            reason: reason.into(),
        }
    }
}
