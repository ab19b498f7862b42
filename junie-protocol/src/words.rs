//! The closed sets of words that config, flags and events share.

use junie_words::words;

words! {
    /// The model provider that Junie calls with the user's own key.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    AgentMode, "agent mode", junie_codes::AGENT_MODE_INVALID {
        /// The task agent.
        Classic = "classic",
        /// The conversational agent.
        Chat = "chat",
    }
}

words! {
    /// The host's permission mode. No mode lifts a preset, a rule or a sandbox that a setting names.
    #[derive(Default)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    PermissionMode, "permission mode", junie_codes::PERMISSION_MODE_INVALID {
        /// No restriction beyond the configured policy.
        #[default]
        Default = "default",
        /// The host's `ask` list does not ask about edits.
        AcceptEdits = "acceptEdits",
        /// Junie is told to plan only, and cannot write.
        Plan = "plan",
        /// What the default preset would ask about is denied.
        DontAsk = "dontAsk",
        /// The default preset and the default sandbox are off.
        BypassPermissions = "bypassPermissions",
    }
}

words! {
    /// Who reads Junie's output.
    #[derive(Default)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    Mode, "mode", junie_codes::MODE_INVALID {
        /// The adapter does, and turns it into events.
        #[default]
        Stream = "stream",
        /// A person does: Junie gets the terminal, and no session id can be observed.
        Direct = "direct",
    }
}
