//! Every source of verdicts, as one handler.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use junie_policy::{Judge, Lists, Mode, Places, tools};
use serde_json::Value;

use crate::approval::QuestionSource;
use crate::command;
use crate::config::{OnAsk, PolicyConfig};
use crate::error::Error;
use crate::handler::{HandlerError, HookHandler};
use crate::input::{HookEvent, HookInput};
use crate::opinion::Opinion;
use crate::output::{Decision, HookOutput};
use crate::tool_filter::{ToolFilter, ToolNames};

/// Plan mode, a tool filter, rules and lists, commands and other handlers, asked in that order.
///
/// The strictest verdict wins. Once a tool call is denied, nobody further is asked. As a
/// [`HookHandler`] it has nobody to ask and sees only scrubbed input; give it to
/// [`Gate::builder`](crate::Gate::builder) for both.
#[derive(Clone)]
#[must_use]
pub struct Policy {
    config: PolicyConfig,
    judge: Judge,
    lists: Vec<Lists>,
    names: ToolNames,
    plan: bool,
    command_vars: Vec<(String, String)>,
    handlers: Vec<Arc<dyn HookHandler>>,
}

/// A source of verdicts that is not our own code.
enum Plugin<'p> {
    Command(&'p [String]),
    Handler(&'p dyn HookHandler),
}

impl Policy {
    /// The policy of a config.
    pub fn new(config: PolicyConfig) -> Self {
        Self {
            judge: config.judge().host_can_ask(false),
            config,
            lists: Vec::new(),
            names: ToolNames::Any,
            plan: false,
            command_vars: Vec::new(),
            handlers: Vec::new(),
        }
    }

    /// Says where the project, the home, the temporary folder and the files with guards are.
    pub fn places(mut self, places: Places) -> Self {
        self.judge = self.judge.places(places);
        self
    }

    /// Adds a host's `allow`, `ask` and `deny` lists. Where nobody can be asked, `ask` denies.
    pub fn lists(mut self, lists: &Lists) -> Self {
        self.judge = self.judge.lists(lists);
        self.lists.push(lists.clone());
        self
    }

    /// Sets the host's permission mode, which may settle what its `ask` list would ask.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.judge = self.judge.mode(mode);
        self
    }

    /// Denies the tools that the filter keeps out.
    pub fn tools(mut self, filter: ToolFilter) -> Self {
        self.names = ToolNames::new(&filter);
        self
    }

    /// Denies the tools that write files. A shell command can still write.
    pub fn plan_mode(mut self, plan: bool) -> Self {
        self.plan = plan;
        self
    }

    /// Sets the whole environment of the config's command.
    pub fn command_env<'v>(mut self, vars: impl IntoIterator<Item = (&'v str, &'v str)>) -> Self {
        self.command_vars = vars
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        self
    }

    /// Adds a handler.
    pub fn handler(mut self, handler: Arc<dyn HookHandler>) -> Self {
        self.handlers.push(handler);
        self
    }

    /// Whether it can never have an opinion, so that no hooks are needed.
    pub fn is_empty(&self) -> bool {
        let has_own = self.plan || !matches!(self.names, ToolNames::Any) || !self.judge.is_empty();
        !has_own && !self.has_plugins()
    }

    /// Checks that it can be enforced in `project`. Call it after [`Policy::command_env`].
    ///
    /// # Errors
    ///
    /// [`Error::CommandNotFound`], or [`Error::Lists`] for an entry that is not understood.
    pub fn check(&self, project: &Path) -> Result<(), Error> {
        for lists in &self.lists {
            lists.check().map_err(Error::Lists)?;
        }
        self.config
            .commands()
            .try_for_each(|words| command::check(words, &self.command_vars, project))
    }

    pub(crate) fn with_a_person(mut self, is_there: bool) -> Self {
        self.judge = self.judge.host_can_ask(is_there);
        self
    }

    pub(crate) fn has_plugins(&self) -> bool {
        self.plugins().next().is_some()
    }

    /// The opinion of everything that may see the real input.
    pub(crate) fn own_opinion(&self, tool: &str, input: &Value) -> Opinion {
        if tools::is_closing(tool) {
            return Opinion::default();
        }
        let planning = (self.plan && tools::writes_files(tool))
            .then_some("plan mode allows no changes to files");
        match planning.or_else(|| self.names.objection(tool)) {
            Some(reason) => Opinion {
                output: HookOutput::deny(reason),
                ..Opinion::default()
            },
            None => Opinion::of(&self.judge.judge(tool, input)),
        }
    }

    /// Adds the opinions of the commands and handlers, and applies `onAsk`.
    pub(crate) async fn consult_plugins(
        &self,
        mut opinion: Opinion,
        input: &HookInput,
    ) -> Result<Opinion, HandlerError> {
        for plugin in self.plugins() {
            if opinion.denies() {
                break;
            }
            opinion = opinion.and(self.consult(&plugin, input).await?, plugin.source());
        }
        if opinion.asks() && self.config.on_ask == OnAsk::Deny {
            opinion.output.decision = Some(Decision::Deny);
        }
        Ok(opinion)
    }

    /// What Junie is told when nobody can be asked.
    pub(crate) fn unattended(&self, opinion: Opinion) -> HookOutput {
        let is_strict = self.config.preset.is_some() || self.config.default.is_some();
        if !(opinion.asks() && is_strict) {
            return opinion.output;
        }
        HookOutput::deny(format!(
            "{}; this needs a person's approval, and nobody is there to ask",
            opinion.reason()
        ))
    }

    fn plugins(&self) -> impl Iterator<Item = Plugin<'_>> {
        let commands: Vec<_> = self.config.commands().map(Plugin::Command).collect();
        let handlers: Vec<_> = self
            .handlers
            .iter()
            .map(|one| Plugin::Handler(&**one))
            .collect();
        commands.into_iter().chain(handlers)
    }

    async fn consult(
        &self,
        plugin: &Plugin<'_>,
        input: &HookInput,
    ) -> Result<HookOutput, HandlerError> {
        match plugin {
            Plugin::Handler(handler) => handler.handle(input).await,
            Plugin::Command(words) => command::ask(words, &self.command_vars, input).await,
        }
    }

    /// One handler's failure must not cost another its event, or its opinion.
    async fn tell_all(&self, input: &HookInput) -> Result<HookOutput, HandlerError> {
        let (mut output, mut failure) = (HookOutput::default(), None);
        for plugin in self.plugins() {
            match self.consult(&plugin, input).await {
                Ok(answer) => output = output.stricter(answer),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        match failure {
            Some(error) if output == HookOutput::default() => Err(error),
            _ => Ok(output),
        }
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self::new(PolicyConfig::default())
    }
}

#[async_trait]
impl HookHandler for Policy {
    async fn handle(&self, input: &HookInput) -> Result<HookOutput, HandlerError> {
        match &input.event {
            HookEvent::PreToolUse {
                tool_name,
                tool_input,
            } => {
                let own = self.own_opinion(tool_name, tool_input);
                Ok(self.unattended(self.consult_plugins(own, input).await?))
            }
            _ => self.tell_all(input).await,
        }
    }
}

impl Plugin<'_> {
    fn source(&self) -> QuestionSource {
        match self {
            Self::Command(_) => QuestionSource::Command,
            Self::Handler(_) => QuestionSource::Handler,
        }
    }
}

// It leaves out the command's environment, which may hold tokens.
impl fmt::Debug for Policy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Policy")
            .field("config", &self.config)
            .finish_non_exhaustive()
    }
}
