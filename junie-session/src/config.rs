//! The adapter's settings.

use std::fmt;
use std::num::NonZeroUsize;
use std::time::Duration;

use junie_env::{NetworkConfig, PassedVariable};
use junie_hooks::PolicyConfig;
use junie_install::CliConfig;
use junie_protocol::{AgentMode, Effort, Problem, Provider};
use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value};

/// The `junie` entry under One Works' `adapters`. Every key is optional.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Config {
    /// Where Junie comes from.
    pub cli: CliConfig,
    /// The provider that Junie calls with the user's own key.
    pub provider: Option<Provider>,
    /// How hard the model thinks.
    pub effort: Option<Effort>,
    /// Runs Junie's code review.
    pub review: bool,
    /// Which of Junie's agents takes the task.
    pub agent_mode: Option<AgentMode>,
    /// Skips Junie's update check; true by default.
    pub disable_auto_update: Option<bool>,
    /// Lets Junie send JetBrains anonymous statistics.
    pub share_anonymous_statistics: bool,
    /// Settings for Junie's own config file. Credentials are removed from it.
    pub config_content: Map<String, Value>,
    /// What Junie's tools may do.
    pub policy: PolicyConfig,
    /// Junie's proxy and trust store.
    pub network: NetworkConfig,
    /// Further environment variables that Junie gets. Credentials are refused.
    pub pass_env: Vec<PassedVariable>,
    /// Timeouts and sizes.
    pub limits: Limits,
    #[serde(skip)]
    pub(crate) warnings: Vec<Problem>,
}

impl Config {
    /// One for each key that was not understood. A session's first turn reports them too.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

// By hand, because `config_content` has not been scrubbed.
impl fmt::Debug for Config {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Config")
            .field("provider", &self.provider)
            .finish_non_exhaustive()
    }
}

/// Timeouts and sizes. A duration has a unit, as in `90s` or `30m`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Limits {
    /// Fails a turn that takes longer. There is no limit by default.
    #[serde(deserialize_with = "timeout")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub turn_timeout: Option<Duration>,
    /// Fails a turn in stream mode when Junie is silent for longer. There is no limit by default.
    #[serde(deserialize_with = "timeout")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub idle_timeout: Option<Duration>,
    /// How long Junie has between SIGINT and SIGTERM; 5 s by default.
    #[serde(deserialize_with = "duration")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub cancel_grace: Option<Duration>,
    /// The longest line that Junie may print; 64 MiB by default.
    pub max_record_bytes: Option<NonZeroUsize>,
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
            "zero would fail every turn; leave the key out for no limit",
        )),
        other => Ok(other),
    }
}
