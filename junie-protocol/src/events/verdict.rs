//! What the policy has decided about a tool call.

use serde::{Deserialize, Serialize};

/// What was decided about a tool call. It holds no known key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Verdict {
    /// Junie's name for the tool.
    pub tool: String,
    /// What the call was about, such as its command or its path.
    pub summary: String,
    /// `allow`, `ask` or `deny`.
    pub decision: String,
    /// Why, or empty if nothing had an opinion.
    pub reason: String,
}
