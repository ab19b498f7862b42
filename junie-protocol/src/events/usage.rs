//! Tokens and their cost.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// What one model consumed in the turn. Rows add up; a count that Junie left out is 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Usage {
    /// Unique across turns and sessions.
    pub id: String,
    /// The model, which may be one of Junie's helpers.
    pub model: String,
    /// Input that did not come from the provider's cache.
    pub input_tokens: u64,
    /// Generated tokens.
    pub output_tokens: u64,
    /// Input read from the provider's cache.
    pub cache_read_input_tokens: u64,
    /// Input written to the provider's cache.
    pub cache_creation_input_tokens: u64,
    /// The cost in US dollars, if Junie gave one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    pub(crate) aggregation_mode: Cow<'static, str>,
    pub(crate) quality: Cow<'static, str>,
    /// Milliseconds since the Unix epoch.
    pub observed_at: u64,
}
