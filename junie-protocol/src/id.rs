//! Junie's own session id, before and after a turn has proved it.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

const MAX_BYTES: usize = 512;

/// Junie's own id for a session, such as `session-260807-002628-i9s8`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NativeId(String);

impl NativeId {
    /// The id as Junie spells it.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for NativeId {
    type Err = Error;

    /// Outer whitespace is not part of an id.
    fn from_str(text: &str) -> Result<Self, Error> {
        let id = text.trim();
        if id.is_empty() || id.len() > MAX_BYTES || id.contains(char::is_control) {
            return Err(Error::NativeIdInvalid);
        }
        Ok(Self(id.to_owned()))
    }
}

impl fmt::Display for NativeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

/// A [`NativeId`] whose turn had a `session` record, a valid `result` and a clean exit.
///
/// Only a successful turn makes one, so code that stores an id too early does not compile:
///
/// ```compile_fail
/// let id = junie_protocol::ConfirmedId("session-1".parse().unwrap());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfirmedId(pub(crate) NativeId);

impl ConfirmedId {
    /// The id to resume with.
    pub fn native(&self) -> &NativeId {
        &self.0
    }
}
