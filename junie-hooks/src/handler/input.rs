//! What a handler is asked. It serializes to One Works' normalized hook input.

use std::path::Path;

use junie_scrub::Scrub;
use serde::Serialize;
use serde_json::Value;

/// The facts that are the same for every event of a turn.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct HookContext {
    /// The project folder.
    pub cwd: String,
    /// The host's name for the session, not Junie's id.
    pub session_id: String,
    /// What kind of host this is; `cli` unless it says otherwise.
    pub runtime: String,
    /// The model that the host asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    adapter: &'static str,
    hook_source: &'static str,
}

impl HookContext {
    /// For this project and session.
    pub fn new(project: impl AsRef<Path>, session: impl Into<String>) -> Self {
        Self {
            cwd: project.as_ref().to_string_lossy().into_owned(),
            session_id: session.into(),
            runtime: "cli".to_owned(),
            model: None,
            adapter: "junie",
            hook_source: "native",
        }
    }

    /// The input for one event.
    pub fn input(&self, event: HookEvent) -> HookInput {
        let can_block = matches!(event, HookEvent::PreToolUse { .. } | HookEvent::Stop { .. });
        HookInput {
            event,
            context: self.clone(),
            can_block,
        }
    }
}

/// One event in its context.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct HookInput {
    /// What is happening.
    #[serde(flatten)]
    pub event: HookEvent,
    /// Where.
    #[serde(flatten)]
    pub context: HookContext,
    /// Whether the answer can change what Junie does.
    pub can_block: bool,
}

/// The events that headless Junie fires.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "hookEventName", rename_all_fields = "camelCase")]
pub enum HookEvent {
    /// Junie has opened the session.
    SessionStart {
        /// `startup` or `resume`.
        source: String,
    },
    /// Junie is about to use a tool.
    PreToolUse {
        /// Such as `Bash`, `Write` or `mcp_<server>_<tool>`.
        tool_name: String,
        /// The tool's arguments.
        tool_input: Value,
    },
    /// Junie thinks that it is done.
    Stop {
        /// Whether a hook has sent it back to work before.
        stop_hook_active: bool,
        /// Its answer.
        #[serde(skip_serializing_if = "Option::is_none")]
        last_assistant_message: Option<String>,
    },
    /// The task has failed.
    StopFailure {
        /// The kind of failure.
        error: String,
        /// What Junie says about it.
        error_details: String,
    },
    /// Junie has gone.
    SessionEnd {
        /// Junie's own word, or `other` if it gave none.
        reason: String,
    },
}

impl HookEvent {
    /// A `PreToolUse` event.
    pub fn tool_call(name: impl Into<String>, input: Value) -> Self {
        Self::PreToolUse {
            tool_name: name.into(),
            tool_input: input,
        }
    }

    pub(crate) fn scrubbed(mut self, scrubber: &dyn Scrub) -> Self {
        let scrub = |text: &mut String| *text = scrubber.scrub(text).into_owned();
        match &mut self {
            Self::SessionStart { source: text } | Self::SessionEnd { reason: text } => scrub(text),
            Self::PreToolUse {
                tool_name,
                tool_input,
            } => {
                scrub(tool_name);
                *tool_input = scrubber.scrub_strings(tool_input);
            }
            Self::Stop {
                last_assistant_message,
                ..
            } => last_assistant_message.iter_mut().for_each(scrub),
            Self::StopFailure {
                error,
                error_details,
            } => {
                scrub(error);
                scrub(error_details);
            }
        }
        self
    }
}
