//! One run of Junie, from validated values to arguments and stdin.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::PathBuf;

use junie_protocol::{AgentMode, Effort, Mode, NativeId, Provider};

use crate::flags::Flag;
use crate::{ArgPolicy, Error, ExtraOptions, Model, Prompt, TablePolicy};

/// The switches that would let Junie find the user's or the project's own assets.
const DISCOVERY: [Flag; 6] = [
    Flag::ConfigDefaults,
    Flag::McpDefaults,
    Flag::SkillDefaults,
    Flag::AgentDefaults,
    Flag::CommandDefaults,
    Flag::ModelDefaults,
];

/// The places that every run names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paths {
    /// The folder that Junie works on.
    pub project: PathBuf,
    /// Junie's cache folder.
    pub cache: PathBuf,
    /// The staged config file.
    pub config: PathBuf,
    /// The folder that holds `mcp.json`.
    pub mcp: PathBuf,
    /// The folder of skills.
    pub skills: PathBuf,
    /// The folder of agents.
    pub agents: PathBuf,
    /// An empty folder, in place of the user's extensions.
    pub extensions: PathBuf,
}

/// Builds a [`CommandLine`]. Setting a value again replaces it, so no flag can be repeated.
#[derive(Clone, Debug)]
#[must_use]
pub struct Invocation {
    mode: Mode,
    paths: Paths,
    guidelines: Option<PathBuf>,
    model: Option<Model>,
    provider: Option<Provider>,
    effort: Option<Effort>,
    review: bool,
    agent_mode: Option<AgentMode>,
    skip_update_check: bool,
    share_statistics: bool,
    resume: Option<NativeId>,
    extra_options: ExtraOptions,
    prompt: Option<Prompt>,
}

impl Invocation {
    /// A new session that skips the update check and shares no statistics.
    pub fn new(mode: Mode, paths: Paths) -> Self {
        Self {
            mode,
            paths,
            guidelines: None,
            model: None,
            provider: None,
            effort: None,
            review: false,
            agent_mode: None,
            skip_update_check: true,
            share_statistics: false,
            resume: None,
            extra_options: ExtraOptions::default(),
            prompt: None,
        }
    }

    /// The file with the system prompt.
    pub fn guidelines(mut self, file: impl Into<Option<PathBuf>>) -> Self {
        self.guidelines = file.into();
        self
    }

    /// The model; without one Junie chooses.
    pub fn model(mut self, model: impl Into<Option<Model>>) -> Self {
        self.model = model.into();
        self
    }

    /// The provider that Junie calls with the user's own key.
    pub fn provider(mut self, provider: impl Into<Option<Provider>>) -> Self {
        self.provider = provider.into();
        self
    }

    /// How hard the model thinks.
    pub fn effort(mut self, effort: impl Into<Option<Effort>>) -> Self {
        self.effort = effort.into();
        self
    }

    /// Whether the task is a code review.
    pub fn review(mut self, review: bool) -> Self {
        self.review = review;
        self
    }

    /// Which of Junie's agents takes the task.
    pub fn agent_mode(mut self, agent_mode: impl Into<Option<AgentMode>>) -> Self {
        self.agent_mode = agent_mode.into();
        self
    }

    /// Whether Junie skips its check for a newer build.
    pub fn skip_update_check(mut self, skip: bool) -> Self {
        self.skip_update_check = skip;
        self
    }

    /// Whether Junie sends anonymous statistics to JetBrains.
    pub fn share_statistics(mut self, share: bool) -> Self {
        self.share_statistics = share;
        self
    }

    /// The native session to continue.
    pub fn resume(mut self, id: impl Into<Option<NativeId>>) -> Self {
        self.resume = id.into();
        self
    }

    /// The user's own options.
    pub fn extra_options(mut self, options: ExtraOptions) -> Self {
        self.extra_options = options;
        self
    }

    /// The task. Only direct mode can do without: Junie then asks at the terminal.
    pub fn prompt(mut self, prompt: impl Into<Option<Prompt>>) -> Self {
        self.prompt = prompt.into();
        self
    }

    /// Fails if the mode cannot carry the prompt, or if the extra options were judged by a
    /// policy that let one of Junie's reserved flags through.
    pub fn build(&self) -> Result<CommandLine, Error> {
        let mut line = CommandLine {
            args: Vec::new(),
            stdin: None,
        };
        self.add_paths(&mut line);
        self.add_settings(&mut line);
        if let Some(id) = &self.resume {
            line.valued(Flag::SessionId, id.as_str());
            line.switch(Flag::Resume);
        }
        self.add_task(&mut line)?;

        // Last, so that a flag whose value is missing cannot swallow one of ours.
        for (option, position) in self.extra_options.as_slice().iter().zip(1..) {
            TablePolicy::junie()
                .check(option)
                .map_err(|refusal| Error::OptionRefused { position, refusal })?;
            line.args.push(option.into());
        }
        Ok(line)
    }

    fn add_paths(&self, line: &mut CommandLine) {
        line.valued(Flag::Project, &self.paths.project);
        line.valued(Flag::CacheDir, &self.paths.cache);
        line.valued(Flag::ConfigLocation, &self.paths.config);
        line.valued(Flag::McpLocation, &self.paths.mcp);
        line.valued(Flag::SkillLocation, &self.paths.skills);
        line.valued(Flag::AgentLocation, &self.paths.agents);
        line.valued(Flag::ExtensionsLocation, &self.paths.extensions);
        line.optional(Flag::Guidelines, self.guidelines.as_ref());
        for flag in DISCOVERY {
            line.valued(flag, "false");
        }
    }

    fn add_settings(&self, line: &mut CommandLine) {
        line.valued(Flag::ShareStatistics, self.share_statistics.to_string());
        if self.skip_update_check {
            line.switch(Flag::SkipUpdateCheck);
        }
        line.optional(Flag::Model, self.model.as_ref().map(Model::as_str));
        line.optional(Flag::Provider, self.provider.map(Provider::as_str));
        line.optional(Flag::Effort, self.effort.map(Effort::as_str));
        line.optional(Flag::AgentMode, self.agent_mode.map(AgentMode::as_str));
        if self.review {
            line.switch(Flag::Review);
        }
    }

    fn add_task(&self, line: &mut CommandLine) -> Result<(), Error> {
        if let Some(prompt) = &self.prompt {
            prompt.check(self.mode)?;
        }
        let task = self.prompt.as_ref().map(Prompt::as_str);
        if self.mode == Mode::Direct {
            line.valued(Flag::OutputFormat, "text");
            line.optional(Flag::Task, task);
        } else {
            let task = task.ok_or(Error::EmptyPrompt)?;
            line.valued(Flag::OutputFormat, "json-stream");
            line.valued(Flag::InputFormat, "json");
            line.stdin = Some(serde_json::json!({ "task": task }).to_string().into_bytes());
        }
        Ok(())
    }
}

/// What to start Junie with.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandLine {
    /// The arguments, without the program.
    pub args: Vec<OsString>,
    /// In stream mode, what to write to stdin before closing it. In direct mode `None`:
    /// stdin is the terminal.
    pub stdin: Option<Vec<u8>>,
}

impl CommandLine {
    fn switch(&mut self, flag: Flag) {
        self.args.push(flag.as_str().into());
    }

    /// One token, so that no value can be read as a flag or an `@file`.
    fn valued(&mut self, flag: Flag, value: impl AsRef<OsStr>) {
        let mut token = OsString::from(flag.as_str());
        token.push("=");
        token.push(value);
        self.args.push(token);
    }

    fn optional(&mut self, flag: Flag, value: Option<impl AsRef<OsStr>>) {
        if let Some(value) = value {
            self.valued(flag, value);
        }
    }
}

impl fmt::Debug for CommandLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("CommandLine")
            .field("arg_count", &self.args.len())
            .field("stdin_bytes", &self.stdin.as_ref().map(Vec::len))
            .finish()
    }
}
