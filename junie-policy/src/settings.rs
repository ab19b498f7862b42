//! The named values of a policy.

use junie_words::words;

words! {
    /// A verdict on a tool call. Later ones are stricter.
    #[derive(PartialOrd, Ord)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PolicyDecision"))]
    Decision, "decision", junie_codes::CONFIG_INVALID {
        /// Let it run.
        Allow = "allow",
        /// Leave it to a person.
        Ask = "ask",
        /// Do not let it run.
        Deny = "deny" | "block",
    }
}

words! {
    /// A ready-made policy. Later ones are stricter.
    #[derive(PartialOrd, Ord)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    Preset, "preset", junie_codes::CONFIG_INVALID {
        /// No preset. Only rules and lists apply.
        None = "none",
        /// Everyday work runs. A person is asked before anything that is hard to undo.
        Guarded = "guarded",
        /// Only what is known to read runs.
        ReadOnly = "read-only",
    }
}

words! {
    /// The host's permission mode. It settles what its `ask` list and the default preset would ask.
    #[derive(Default)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PolicyMode"))]
    Mode, "mode", junie_codes::CONFIG_INVALID {
        /// The list asks.
        #[default]
        Default = "default",
        /// The tools that write files run without the list's question.
        AcceptEdits = "acceptEdits",
        /// Every tool runs without the list's question, and the default preset denies where it would ask.
        DontAsk = "dontAsk",
        /// Every tool runs without the list's question, and there is no default preset.
        BypassPermissions = "bypassPermissions",
    }
}

impl Mode {
    /// The preset of a session whose settings name none.
    pub fn default_preset(self) -> Preset {
        match self {
            Self::BypassPermissions => Preset::None,
            _ => Preset::Guarded,
        }
    }
}
