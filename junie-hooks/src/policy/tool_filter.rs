//! Verdicts that depend on a tool's name alone.

use junie_policy::tools;
use junie_shell::wildcard;
use serde::{Deserialize, Deserializer};

use crate::policy::unknown_keys;

const KEYS: [&str; 2] = ["include", "exclude"];

/// A host's lists of tool names. Case does not count, and `*` stands for any text.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[expect(
    clippy::manual_non_exhaustive,
    reason = "the private field checks the other keys"
)]
pub struct ToolFilter {
    /// Unless it is empty, only these may run.
    pub include: Vec<String>,
    /// These may not run.
    pub exclude: Vec<String>,
    #[serde(flatten, deserialize_with = "no_near_miss")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    _other_keys: (),
}

fn no_near_miss<'de, D: Deserializer<'de>>(rest: D) -> Result<(), D::Error> {
    let keys = unknown_keys::leftovers(rest)?;
    match keys
        .iter()
        .find(|key| unknown_keys::likely(key, &KEYS).is_some())
    {
        Some(key) => Err(unknown_keys::refusal(key, &KEYS)),
        None => Ok(()),
    }
}

impl ToolFilter {
    pub(crate) fn is_empty(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty()
    }

    pub(crate) fn objection(&self, tool: &str) -> Option<&'static str> {
        let is_in = |list: &[String]| {
            let names = |pattern: &String| {
                tools::aliases(tool).any(|name| wildcard::matches(pattern.trim(), name))
            };
            list.iter().any(names)
        };
        if is_in(&self.exclude) {
            Some("the host excludes this tool")
        } else if !self.include.is_empty() && !is_in(&self.include) {
            Some("this tool is not among those that the host includes")
        } else {
            None
        }
    }
}
