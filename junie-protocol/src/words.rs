//! The closed sets of words that config, flags and events share.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::error::Error;

/// Declares one table of words; parsing, printing, serde and the schema all derive from it.
/// A word is read in any case, and written as the table spells it.
macro_rules! words {
    (
        $(#[$meta:meta])*
        $name:ident, $what:literal, $code:path {
            $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            /// Every value, in the order that messages and schemas list them.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The word as config and flags spell it.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(word: &str) -> Result<Self, Error> {
                let is_meant = |value: &&Self| value.as_str().eq_ignore_ascii_case(word);
                Self::ALL.iter().find(is_meant).copied().ok_or(Error::UnknownWord {
                    what: $what,
                    code: $code,
                    accepted: &[$($word),+],
                })
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let word = String::deserialize(deserializer)?;
                word.parse().map_err(|_| de::Error::unknown_variant(&word, &[$($word),+]))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(self.as_str())
            }
        }
    };
}

words! {
    /// The model provider that Junie calls with the user's own key.
    Provider, "provider", junie_codes::PROVIDER_INVALID {
        /// OpenAI.
        OpenAi = "openai",
        /// Anthropic.
        Anthropic = "anthropic",
        /// Google.
        Google = "google",
        /// xAI.
        Xai = "xai",
        /// OpenRouter.
        OpenRouter = "openrouter",
        /// GitHub Copilot.
        Copilot = "copilot",
        /// A LiteLLM proxy.
        LiteLlm = "litellm",
    }
}

words! {
    /// How hard the model thinks. These are all the levels that the pinned Junie advertises.
    Effort, "effort", junie_codes::EFFORT_INVALID {
        /// The quickest and cheapest.
        Low = "low",
        /// Between the two.
        Medium = "medium",
        /// The most thorough.
        High = "high",
    }
}

words! {
    /// Which of Junie's agents takes the task.
    AgentMode, "agent mode", junie_codes::AGENT_MODE_INVALID {
        /// The task agent.
        Classic = "classic",
        /// The conversational agent.
        Chat = "chat",
    }
}

words! {
    /// The host's permission mode. Headless Junie asks nobody, so only `plan` changes a turn.
    #[derive(Default)]
    PermissionMode, "permission mode", junie_codes::PERMISSION_MODE_INVALID {
        /// No restriction beyond the configured policy.
        #[default]
        Default = "default",
        /// The same as `default`.
        AcceptEdits = "acceptEdits",
        /// Junie is told to plan only, and its file-writing tools are denied.
        Plan = "plan",
        /// The same as `default`.
        DontAsk = "dontAsk",
        /// The same as `default`: the configured policy still applies.
        BypassPermissions = "bypassPermissions",
    }
}

words! {
    /// Who reads Junie's output.
    #[derive(Default)]
    Mode, "mode", junie_codes::MODE_INVALID {
        /// The adapter does, and turns it into events.
        #[default]
        Stream = "stream",
        /// A person does: Junie gets the terminal, and no session id can be observed.
        Direct = "direct",
    }
}
