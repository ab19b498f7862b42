//! The one event that a script needs.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::change::Change;

/// How a turn came out, whatever the ending. A [`Report`](crate::Report) makes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TurnResult {
    /// The kind of ending.
    pub status: TurnStatus,
    /// The code of the fatal error, if the turn failed or was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The message of that error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// Junie's answer, or empty if it gave none.
    pub answer: String,
    /// The JSON in the answer, if an output schema asked for it and it conforms.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Value>,
    /// The files that Junie says it changed.
    pub changes: Vec<Change>,
    /// The tool calls that were denied, in order.
    pub denied: Vec<DeniedCall>,
    /// Input that did not come from the provider's cache, over all models.
    pub input_tokens: u64,
    /// Generated tokens, over all models.
    pub output_tokens: u64,
    /// Input read from the provider's cache, over all models.
    pub cache_read_input_tokens: u64,
    /// Input written to the provider's cache, over all models.
    pub cache_creation_input_tokens: u64,
    /// The sum of the costs that Junie gave, in US dollars. It is absent if Junie gave none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    /// How long the turn took, in milliseconds.
    pub duration_ms: u64,
}

/// An output of `null` is an output.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// The kind of a turn's ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TurnStatus {
    /// Junie finished the task, and every check passed.
    Completed,
    /// Junie or a check failed.
    Failed,
    /// The user stopped it.
    Cancelled,
    /// Junie did not run.
    Refused,
}

impl TurnStatus {
    /// The word as the `result` event spells it.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
            Self::Refused => "refused",
        }
    }
}

impl fmt::Display for TurnStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// A tool call that did not run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DeniedCall {
    /// Junie's name for the tool, such as `bash`.
    pub tool: String,
    /// What the call was about, such as its command or its path.
    pub summary: String,
    /// Why it was denied.
    pub reason: String,
    /// The flag or the rule that would let it run, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
}

impl DeniedCall {
    /// The texts go into an event as they are, so they must hold no secret.
    pub fn new(
        tool: impl Into<String>,
        summary: impl Into<String>,
        reason: impl Into<String>,
    ) -> Self {
        Self {
            tool: tool.into(),
            summary: summary.into(),
            reason: reason.into(),
            remedy: None,
        }
    }
}
