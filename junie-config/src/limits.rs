//! The `limits` section of the config.

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

/// Timeouts and sizes. A duration has a unit, as in `90s` or `30m`.
#[derive(Clone, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Limits {
    /// Fails a turn that takes longer. There is no limit by default.
    #[serde(deserialize_with = "timeout")]
    #[schemars(with = "Option<String>")]
    pub turn_timeout: Option<Duration>,
    /// Fails a turn in stream mode when Junie is silent for longer. There is no limit by default.
    #[serde(deserialize_with = "timeout")]
    #[schemars(with = "Option<String>")]
    pub idle_timeout: Option<Duration>,
    /// How long Junie has between SIGINT and SIGTERM; 5 s by default.
    #[serde(deserialize_with = "duration")]
    #[schemars(with = "Option<String>")]
    pub cancel_grace: Option<Duration>,
    /// The longest line that Junie may print; 64 MiB by default.
    pub max_record_bytes: Option<NonZeroUsize>,
    /// How long a person has to answer a question before the call is denied; 10 minutes by default.
    #[serde(deserialize_with = "timeout")]
    #[schemars(with = "Option<String>")]
    pub approval_timeout: Option<Duration>,
    /// How long the `verify` command may run each time; 10 minutes by default.
    #[serde(deserialize_with = "timeout")]
    #[schemars(with = "Option<String>")]
    pub verify_timeout: Option<Duration>,
    /// Fails a turn that wants more tool calls than this. There is no limit by default.
    pub max_tool_calls: Option<u32>,
    /// Refuses a new turn once the session has cost this many US dollars. One turn can overshoot.
    #[serde(deserialize_with = "dollars")]
    #[schemars(with = "Option<f64>")]
    pub max_session_cost_usd: Option<f64>,
}

fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let parse = |value: Value| {
        let duration = value
            .as_str()
            .and_then(|text| humantime::parse_duration(text).ok());
        duration
            .ok_or_else(|| de::Error::custom("give a duration with its unit, such as 90s or 30m"))
    };
    Option::<Value>::deserialize(deserializer)?
        .map(parse)
        .transpose()
}

fn timeout<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    match duration(deserializer)? {
        Some(Duration::ZERO) => Err(de::Error::custom(
            "zero would fail every turn; leave the key out for the default",
        )),
        other => Ok(other),
    }
}

fn dollars<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let parse = |value: Value| {
        let amount = value.as_f64().filter(|amount| *amount >= 0.0);
        amount
            .ok_or_else(|| de::Error::custom("give an amount of dollars as a number, such as 2.50"))
    };
    Option::<Value>::deserialize(deserializer)?
        .map(parse)
        .transpose()
}
