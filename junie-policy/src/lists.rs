//! A host's permission lists.

use serde::Deserialize;

use crate::error::Error;

/// A host's permission lists. An entry is a tool's key, such as `Bash`, an MCP server, or a key
/// with a scope, such as `Bash(docker:*)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Lists {
    /// A scoped entry here answers a preset's question. It lifts no denial.
    pub allow: Vec<String>,
    /// A person is asked before these.
    pub ask: Vec<String>,
    /// These never run.
    pub deny: Vec<String>,
}

impl Lists {
    /// Whether the lists can object to nothing, as when they only allow.
    pub fn is_empty(&self) -> bool {
        self.ask.is_empty() && self.deny.is_empty()
    }

    /// Checks the entries, and returns those of `allow` that are not understood and so have no effect.
    ///
    /// # Errors
    ///
    /// [`Error::EntryNotUnderstood`] for the first such entry of `deny` or `ask`.
    pub fn check(&self) -> Result<Vec<&str>, Error> {
        for (list, entries) in [("deny", &self.deny), ("ask", &self.ask)] {
            if let Some(entry) = entries
                .iter()
                .find(|entry| entry.contains('(') != entry.ends_with(')'))
            {
                return Err(Error::EntryNotUnderstood {
                    list,
                    entry: entry.clone(),
                    advice: "close its parenthesis",
                });
            }
        }
        Ok(Vec::new())
    }
}
