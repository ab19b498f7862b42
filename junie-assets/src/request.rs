//! What a turn asks to have staged.

use std::fmt;

use serde_json::{Map, Value};

use crate::assets::Assets;
use crate::attachments::Attachment;
use crate::passed::Passed;

const PLAN_INSTRUCTION: &str = "You are in read-only plan mode, and this is mandatory. Study the project \
    and answer with a plan. Do not create, edit or delete files, and run no command that changes anything.";

/// What to stage.
#[derive(Clone, Default)]
pub struct Staging {
    /// The host's selection.
    pub assets: Assets,
    /// The files that came with the prompt.
    pub attachments: Vec<Attachment>,
    /// Whether the guidelines begin with the instruction to plan only.
    pub plan: bool,
    /// Further paragraphs for the guidelines. They follow the system prompt.
    pub instructions: Vec<String>,
    /// The user's settings for Junie. They are scrubbed.
    pub config_content: Map<String, Value>,
    /// Those of `provider`, `model` and `effort` that are on the command line.
    pub settings_in_flags: Vec<&'static str>,
    /// The variables that MCP servers and model profiles may refer to.
    pub passed: Passed,
}

impl Staging {
    /// The text of the guidelines, unless there is nothing to say.
    pub(crate) fn guidelines(&self) -> Option<String> {
        let paragraphs: Vec<&str> = self
            .plan
            .then_some(PLAN_INSTRUCTION)
            .into_iter()
            .chain([self.assets.system_prompt.as_str()])
            .chain(self.instructions.iter().map(String::as_str))
            .map(str::trim)
            .filter(|paragraph| !paragraph.is_empty())
            .collect();
        (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n") + "\n")
    }
}

impl fmt::Debug for Staging {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Staging").finish_non_exhaustive()
    }
}
