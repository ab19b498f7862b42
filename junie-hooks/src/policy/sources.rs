//! Every source of verdicts, as one handler.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use junie_policy::{
    Decision, Judge, Lists, Mode, OwnWork, Places, Preset, Ruling, Source, Verdict, tools,
};
use junie_trust::TrustedCommand;

use crate::error::Error;
use crate::handler::contract::{HandlerError, HookHandler};
use crate::handler::input::{HookEvent, HookInput};
use crate::handler::output::HookOutput;
use crate::policy::command::{self, Launch};
use crate::policy::config::{OnAsk, PolicyConfig};
use crate::policy::tool_filter::ToolFilter;

/// Plan mode, a tool filter, rules and lists, commands and other handlers, asked in that order.
///
/// The strictest verdict wins. Once a tool call is denied, nobody further is asked. As a
/// [`HookHandler`] it has nobody to ask and sees only scrubbed input; give it to
/// [`Gate::builder`](crate::Gate::builder) for both.
#[derive(Clone)]
#[must_use]
pub struct Policy {
    config: PolicyConfig,
    pub(crate) judge: Judge,
    pub(crate) own_work: Option<Arc<dyn OwnWork>>,
    lists: Vec<Lists>,
    filter: ToolFilter,
    name_check: Option<Arc<NameCheck>>,
    plan: bool,
    launch: Launch,
    handlers: Vec<Arc<dyn HookHandler>>,
}

type NameCheck = dyn Fn(&str) -> Option<String> + Send + Sync;

/// A source of verdicts that is not our own code.
enum Plugin<'p> {
    Command(&'p [String]),
    Handler(&'p dyn HookHandler),
}

impl Policy {
    /// The policy of a config.
    pub fn new(config: PolicyConfig) -> Self {
        Self {
            judge: config.judge(),
            own_work: None,
            config,
            lists: Vec::new(),
            filter: ToolFilter::default(),
            name_check: None,
            plan: false,
            launch: Launch::default(),
            handlers: Vec::new(),
        }
    }

    /// Applies `guarded` where the config names no preset, unless the [mode](Self::mode) lifts it.
    pub fn guarded_by_default(mut self) -> Self {
        self.judge = self.judge.guarded_by_default();
        self
    }

    /// The preset that it judges by.
    pub fn preset(&self) -> Preset {
        self.judge.preset_in_force()
    }

    /// Says where the project, the home, the temporary folder and the files with guards are.
    pub fn places(mut self, places: Places) -> Self {
        self.judge = self.judge.places(places);
        self
    }

    /// Adds a host's `allow`, `ask` and `deny` lists.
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
        self.filter = filter;
        self
    }

    /// Denies each tool for whose name `check` gives a reason.
    pub fn deny_tools(
        mut self,
        check: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.name_check = Some(Arc::new(check));
        self
    }

    /// Lets Junie discard what it has made in this turn. The gate saves a copy first.
    pub fn own_work(mut self, facts: Arc<dyn OwnWork>) -> Self {
        self.own_work = Some(facts);
        self
    }

    /// Denies the tools that write files. A shell command can still write.
    pub fn plan_mode(mut self, plan: bool) -> Self {
        self.plan = plan;
        self
    }

    /// Sets the whole environment of the config's command.
    pub fn command_env<'v>(mut self, vars: impl IntoIterator<Item = (&'v str, &'v str)>) -> Self {
        self.launch.vars = vars
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        self
    }

    /// Runs these in place of the config's commands, and in `folder`, so that they pick up
    /// none of the project's files. [`PolicyConfig::trusted_commands`] gives them.
    pub fn trusted_commands(mut self, commands: Vec<TrustedCommand>, folder: &Path) -> Self {
        self.launch.folder = Some(folder.to_owned());
        self.launch.trusted = Some(commands);
        self
    }

    /// Adds a handler.
    pub fn handler(mut self, handler: Arc<dyn HookHandler>) -> Self {
        self.handlers.push(handler);
        self
    }

    /// Whether it can never have an opinion, so that no hooks are needed.
    pub fn is_empty(&self) -> bool {
        let tests_names = self.plan || !self.filter.is_empty() || self.name_check.is_some();
        !tests_names && self.judge.is_empty() && !self.has_plugins()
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
        let mut commands = self.commands().into_iter();
        commands.try_for_each(|words| command::program(words, &self.launch, project).map(drop))
    }

    fn commands(&self) -> Vec<&[String]> {
        match &self.launch.trusted {
            Some(trusted) => trusted.iter().map(|command| &*command.words).collect(),
            None => self.config.commands().collect(),
        }
    }

    pub(crate) fn has_plugins(&self) -> bool {
        self.plugins().next().is_some()
    }

    /// The denial of a tool by its name alone.
    pub(crate) fn denial_by_name(&self, tool: &str) -> Option<Ruling> {
        let (reason, source) = if tools::is_closing(tool) {
            return None;
        } else if self.plan && tools::writes_files(tool) {
            (
                "plan mode allows no changes to files".to_owned(),
                Source::PlanMode,
            )
        } else {
            let by_filter = self.filter.objection(tool).map(str::to_owned);
            (
                by_filter.or_else(|| self.name_check.as_ref()?(tool))?,
                Source::ToolList,
            )
        };
        Some(Ruling::new(Decision::Deny, reason, source))
    }

    /// Adds the opinions of the commands and handlers, and applies `onAsk: deny`.
    pub(crate) async fn consult_plugins(
        &self,
        mut verdict: Verdict,
        input: &HookInput,
    ) -> Result<Verdict, HandlerError> {
        for plugin in self.plugins() {
            if verdict.decision() == Some(Decision::Deny) {
                break;
            }
            if let Some(ruling) = self
                .consult(&plugin, input)
                .await?
                .into_ruling(plugin.source())
            {
                verdict.add(ruling);
            }
        }
        if let Some(ruling) = &mut verdict.ruling
            && ruling.decision == Decision::Ask
            && self.config.on_ask == Some(OnAsk::Deny)
        {
            ruling.decision = Decision::Deny;
        }
        Ok(verdict)
    }

    /// What a ruling becomes when nobody can be asked.
    pub(crate) fn unattended(&self, mut ruling: Ruling) -> Ruling {
        if ruling.decision == Decision::Ask && self.config.on_ask != Some(OnAsk::Pass) {
            ruling.decision = Decision::Deny;
            ruling
                .reason
                .push_str("; this needs a person's approval, and nobody is there to ask");
        }
        ruling
    }

    fn plugins(&self) -> impl Iterator<Item = Plugin<'_>> {
        let commands = self.commands().into_iter().map(Plugin::Command);
        let handlers: Vec<_> = self
            .handlers
            .iter()
            .map(|one| Plugin::Handler(&**one))
            .collect();
        commands.chain(handlers)
    }

    async fn consult(
        &self,
        plugin: &Plugin<'_>,
        input: &HookInput,
    ) -> Result<HookOutput, HandlerError> {
        match plugin {
            Plugin::Handler(handler) => handler.handle(input).await,
            Plugin::Command(words) => command::ask(words, &self.launch, input).await,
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
                let verdict = (self.denial_by_name(tool_name))
                    .map_or_else(|| self.judge.judge(tool_name, tool_input), Verdict::from);
                let ruling = self.consult_plugins(verdict, input).await?.ruling;
                let ruling = ruling.map(|ruling| self.unattended(ruling));
                Ok(ruling.map_or_else(HookOutput::default, |it| {
                    HookOutput::decide(it.decision, it.reason)
                }))
            }
            _ => self.tell_all(input).await,
        }
    }
}

impl Plugin<'_> {
    fn source(&self) -> Source {
        match self {
            Self::Command(_) => Source::Command,
            Self::Handler(_) => Source::Handler,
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
