//! Builds Junie's command line from validated values.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::PathBuf;

use junie_protocol::{AgentMode, Effort, Mode, NativeId, Provider};

use crate::{Error, ExtraOptions, Model, Prompt, flags};

/// Junie's native launcher crashes on a prompt of about twice this.
const MAX_DIRECT_PROMPT_BYTES: usize = 32_768;

/// Where Junie works and finds its staged files. An empty path gives no flag.
#[derive(Clone, Debug, Default)]
pub struct Paths {
    /// The project folder.
    pub project: PathBuf,
    /// Junie's cache folder.
    pub cache: PathBuf,
    /// The config file.
    pub config: PathBuf,
    /// The guidelines file.
    pub guidelines: PathBuf,
    /// The folder that holds `mcp.json`.
    pub mcp: PathBuf,
    /// The folder of skills.
    pub skills: PathBuf,
    /// The folder of agents.
    pub agents: PathBuf,
    /// The folder of model profiles.
    pub models: PathBuf,
    /// The folder of extensions.
    pub extensions: PathBuf,
}

/// Everything that decides one run's command line. Start from `default()` and set fields.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// Who reads the output.
    pub mode: Mode,
    /// The task. Only direct mode can do without one.
    pub prompt: Option<Prompt>,
    /// The session to continue.
    pub resume: Option<NativeId>,
    /// The project and the staged files.
    pub paths: Paths,
    /// `None` leaves the choice to Junie, as it does for the next three.
    pub model: Option<Model>,
    /// The provider for the user's own key.
    pub provider: Option<Provider>,
    /// How hard the model thinks.
    pub effort: Option<Effort>,
    /// Which agent takes the task.
    pub agent_mode: Option<AgentMode>,
    /// Whether Junie reviews code.
    pub review: bool,
    /// Whether Junie may look for a newer build.
    pub check_for_updates: bool,
    /// Whether Junie may send JetBrains anonymous statistics.
    pub share_statistics: bool,
    /// The user's own options.
    pub extra: ExtraOptions,
}

/// What to start Junie with.
#[derive(Clone, PartialEq, Eq)]
pub struct CommandLine {
    /// The arguments after the program.
    pub args: Vec<OsString>,
    /// What to write to stdin before closing it. `None` means that Junie gets the terminal.
    pub stdin: Option<Vec<u8>>,
}

impl Invocation {
    /// The arguments, and in stream mode the task for stdin.
    ///
    /// # Errors
    ///
    /// If stream mode has no prompt, or direct mode one that cannot be an argument.
    pub fn command_line(&self) -> Result<CommandLine, Error> {
        let mut args = self.path_args();
        args.extend(flags::DISCOVERY.map(|flag| valued(flag, "false")));
        args.extend(self.setting_args());
        if let Some(id) = &self.resume {
            args.extend([
                valued(flags::SESSION_ID, id.as_str()),
                switch(flags::RESUME),
            ]);
        }

        let stdin = if self.mode == Mode::Direct {
            args.push(valued(flags::OUTPUT_FORMAT, "text"));
            args.extend(self.prompt.as_ref().map(task_arg).transpose()?);
            None
        } else {
            let Prompt(task) = self.prompt.as_ref().ok_or(Error::PromptEmpty)?;
            args.push(valued(flags::OUTPUT_FORMAT, "json-stream"));
            args.push(valued(flags::INPUT_FORMAT, "json"));
            Some(serde_json::json!({ "task": task }).to_string().into_bytes())
        };

        // Last, so that an unknown flag that wants a value cannot swallow one of ours.
        args.extend(self.extra.as_slice().iter().map(OsString::from));
        Ok(CommandLine { args, stdin })
    }

    fn path_args(&self) -> Vec<OsString> {
        let paths = &self.paths;
        [
            (flags::PROJECT, &paths.project),
            (flags::CACHE_DIR, &paths.cache),
            (flags::CONFIG_LOCATION, &paths.config),
            (flags::GUIDELINES, &paths.guidelines),
            (flags::MCP_LOCATION, &paths.mcp),
            (flags::SKILL_LOCATION, &paths.skills),
            (flags::AGENT_LOCATION, &paths.agents),
            (flags::MODEL_LOCATION, &paths.models),
            (flags::EXTENSIONS_LOCATION, &paths.extensions),
        ]
        .into_iter()
        .filter(|(_, path)| !path.as_os_str().is_empty())
        .map(|(flag, path)| valued(flag, path))
        .collect()
    }

    fn setting_args(&self) -> impl Iterator<Item = OsString> {
        [
            Some(valued(flags::STATISTICS, self.share_statistics.to_string())),
            (!self.check_for_updates).then(|| switch(flags::SKIP_UPDATE_CHECK)),
            self.model
                .as_ref()
                .map(|model| valued(flags::MODEL, model.as_str())),
            self.provider
                .map(|provider| valued(flags::PROVIDER, provider.as_str())),
            self.effort
                .map(|effort| valued(flags::EFFORT, effort.as_str())),
            self.agent_mode
                .map(|mode| valued(flags::AGENT_MODE, mode.as_str())),
            self.review.then(|| switch(flags::REVIEW)),
        ]
        .into_iter()
        .flatten()
    }
}

fn task_arg(Prompt(task): &Prompt) -> Result<OsString, Error> {
    if task.len() > MAX_DIRECT_PROMPT_BYTES || task.contains('\0') {
        return Err(Error::PromptUnfitForDirectMode);
    }
    Ok(valued(flags::TASK, task))
}

fn switch(flag: &str) -> OsString {
    format!("--{flag}").into()
}

/// One token, so that no value can be read as a flag or as `@file`.
fn valued(flag: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut arg = OsString::from(format!("--{flag}="));
    arg.push(value);
    arg
}

impl fmt::Debug for CommandLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "CommandLine({} arguments)", self.args.len())
    }
}
