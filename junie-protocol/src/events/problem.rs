//! Warnings, fatal errors and the exit status.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A warning or a fatal error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Problem {
    /// What happened and what to do next, for a person.
    pub message: String,
    /// The stable code, for a program.
    pub code: Cow<'static, str>,
    /// Further facts, which depend on the code.
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(!default))]
    pub details: Map<String, Value>,
    /// Whether the turn failed because of it.
    pub fatal: bool,
}

impl Problem {
    /// Something worth knowing that leaves the turn running.
    pub fn warning(code: impl Into<Cow<'static, str>>, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            code: code.into(),
            details: Map::new(),
            fatal: false,
        }
    }

    /// The reason that a turn failed.
    pub fn fatal(code: impl Into<Cow<'static, str>>, message: impl Into<String>) -> Self {
        Self {
            fatal: true,
            ..Self::warning(code, message)
        }
    }

    pub(crate) fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.details.insert(key.to_owned(), value.into());
        self
    }
}

/// How the turn ended, as a process status.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Exit {
    /// 0 after a success, 130 after a cancel, and never 0 after a failure.
    pub exit_code: i32,
    /// After a failure, the head of Junie's stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
}

impl Exit {
    /// An exit with nothing on stderr.
    pub fn new(exit_code: i32) -> Self {
        Self {
            exit_code,
            stderr: None,
        }
    }
}
