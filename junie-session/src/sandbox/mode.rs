//! How strict the sandbox is.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::error::Error;

/// What Junie may do with the project. A greater mode is a stricter one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SandboxMode {
    /// No sandbox: Junie can do whatever you can.
    #[default]
    Off,
    /// Junie can write the project and commit, and cannot read your credentials.
    Workspace,
    /// Junie can neither change the project nor read your credentials.
    ReadOnly,
}

impl SandboxMode {
    /// Every mode, in the order that messages list them.
    pub const ALL: &'static [Self] = &[Self::Off, Self::ReadOnly, Self::Workspace];

    /// The word as config and flags spell it.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Workspace => "workspace",
            Self::ReadOnly => "read-only",
        }
    }
}

impl fmt::Display for SandboxMode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// In any case.
impl FromStr for SandboxMode {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        let mut modes = Self::ALL.iter().copied();
        let found = modes.find(|mode| mode.as_str().eq_ignore_ascii_case(word.trim()));
        found.ok_or_else(|| {
            let words: Vec<_> = Self::ALL.iter().map(|mode| mode.as_str()).collect();
            let message = format!("the sandbox mode must be one of {}", words.join(", "));
            Error::new(junie_codes::CONFIG_INVALID, message)
        })
    }
}

impl<'de> Deserialize<'de> for SandboxMode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let word = value.as_str().unwrap_or_default();
        word.parse().map_err(de::Error::custom)
    }
}
