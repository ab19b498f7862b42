//! The named values of a policy. Each is read in any case, with or without `-` and `_`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::error::Error;

/// A verdict on a tool call. Later ones are stricter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "PolicyDecision"))]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// Let it run.
    Allow,
    /// Leave it to a person.
    Ask,
    /// Do not let it run.
    Deny,
}

/// A ready-made policy. Later ones are stricter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Everyday work runs. A person is asked before anything that is hard to undo.
    Guarded,
    /// Only what is known to read runs.
    ReadOnly,
}

/// The host's permission mode. It settles what the host's `ask` list would ask, and nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "PolicyMode"))]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    /// The list asks.
    #[default]
    Default,
    /// The tools that write files run without the list's question.
    AcceptEdits,
    /// Every tool runs without the list's question.
    DontAsk,
    /// The same as `dontAsk`.
    BypassPermissions,
}

/// A name without its case and its separators.
pub(crate) fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|letter| !matches!(letter, '-' | '_') && !letter.is_whitespace())
        .map(|letter| letter.to_ascii_lowercase())
}

macro_rules! names {
    ($type:ident, $kind:literal, { $($variant:ident => $name:literal $(| $alias:literal)?),+ }) => {
        impl $type {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name in a config.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                let is = |name: &str| folded(name).eq(folded(text));
                $(if is($name) $(|| is($alias))? {
                    return Ok(Self::$variant);
                })+
                Err(Error::UnknownName { kind: $kind, known: [$($name),+].join(", ") })
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                text.parse().map_err(|_| de::Error::unknown_variant(&text, &[$($name),+]))
            }
        }
    };
}

names!(Decision, "decision", { Allow => "allow", Ask => "ask", Deny => "deny" | "block" });
names!(Preset, "preset", { Guarded => "guarded", ReadOnly => "read-only" });
names!(Mode, "mode", {
    Default => "default",
    AcceptEdits => "acceptEdits",
    DontAsk => "dontAsk",
    BypassPermissions => "bypassPermissions"
});
