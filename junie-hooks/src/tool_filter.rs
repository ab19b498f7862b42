//! Verdicts that depend on a tool's name alone.

use regex::{RegexSet, RegexSetBuilder};
use serde::{Deserialize, Deserializer};

use crate::unknown_keys;

const KEYS: [&str; 2] = ["include", "exclude"];

/// A host's lists of tool names. Case does not count, and `*` stands for any text.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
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

/// A [`ToolFilter`], compiled.
#[derive(Clone, Default)]
pub(crate) enum ToolNames {
    #[default]
    Any,
    Listed {
        include: RegexSet,
        exclude: RegexSet,
    },
    /// Past the regex engine's size limit.
    TooLong,
}

impl ToolNames {
    pub(crate) fn new(filter: &ToolFilter) -> Self {
        if filter.include.is_empty() && filter.exclude.is_empty() {
            return Self::Any;
        }
        match (compile(&filter.include), compile(&filter.exclude)) {
            (Ok(include), Ok(exclude)) => Self::Listed { include, exclude },
            _ => Self::TooLong,
        }
    }

    pub(crate) fn objection(&self, tool: &str) -> Option<&'static str> {
        match self {
            Self::TooLong => Some("the host's lists of tools are too long to apply"),
            Self::Listed { exclude, .. } if exclude.is_match(tool) => {
                Some("the host excludes this tool")
            }
            Self::Listed { include, .. } if !include.is_empty() && !include.is_match(tool) => {
                Some("this tool is not among those that the host includes")
            }
            Self::Any | Self::Listed { .. } => None,
        }
    }
}

fn compile(names: &[String]) -> Result<RegexSet, regex::Error> {
    let patterns = names.iter().map(|name| {
        let pieces: Vec<String> = name.trim().split('*').map(regex::escape).collect();
        format!("^{}$", pieces.join(".*"))
    });
    RegexSetBuilder::new(patterns)
        .case_insensitive(true)
        .dot_matches_new_line(true)
        .build()
}
