//! Every source of verdicts, as one handler.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::{
    Decision, HandlerError, HookEvent, HookHandler, HookInput, HookOutput, Rule, ToolFilter,
    async_trait, command, tools,
};

/// The `policy` section of the config.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct PolicyConfig {
    /// Verdicts on tool calls. Of those that match, the strictest wins.
    pub rules: Vec<Rule>,
    /// A program and its arguments. It gets each event as JSON on stdin and answers on stdout.
    pub command: Vec<String>,
    /// What the verdict `ask` becomes.
    pub on_ask: OnAsk,
}

/// What the verdict `ask` becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OnAsk {
    /// Junie is told `ask`, and with nobody to ask it may run the tool.
    #[default]
    Ask,
    /// Junie is told `deny`.
    Deny,
}

/// Plan mode, a tool filter, rules, a command and other handlers, asked in that order.
///
/// The strictest verdict wins. Once a tool call is denied, nobody further is asked.
#[derive(Clone, Default)]
#[must_use]
pub struct Policy {
    config: PolicyConfig,
    filter: ToolFilter,
    plan: bool,
    command_vars: Vec<(String, String)>,
    handlers: Vec<Arc<dyn HookHandler>>,
}

impl Policy {
    /// The policy of a config.
    pub fn new(config: PolicyConfig) -> Self {
        Self {
            config,
            ..Self::default()
        }
    }

    /// Denies the tools that the filter keeps out.
    pub fn tools(mut self, filter: ToolFilter) -> Self {
        self.filter = filter;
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
        let has_own = self.plan || !self.filter.is_empty() || !self.config.rules.is_empty();
        !has_own && self.config.command.is_empty() && self.handlers.is_empty()
    }

    fn own_verdict(&self, tool: &str, input: &Value) -> HookOutput {
        if tools::is_submit(tool) {
            return HookOutput::default();
        }
        let planning = (self.plan && tools::writes_files(tool))
            .then_some("plan mode allows no changes to files");
        if let Some(reason) = planning.or_else(|| self.filter.objection(tool)) {
            return HookOutput::deny(reason);
        }
        let verdicts = self
            .config
            .rules
            .iter()
            .zip(1..)
            .filter_map(|(rule, position)| rule.judge(position, tool, input));
        verdicts.fold(HookOutput::default(), HookOutput::stricter)
    }

    /// `None` stands for the config's command.
    fn outsiders(&self) -> impl Iterator<Item = Option<&Arc<dyn HookHandler>>> {
        [None].into_iter().chain(self.handlers.iter().map(Some))
    }

    async fn ask(
        &self,
        outsider: Option<&Arc<dyn HookHandler>>,
        input: &HookInput,
    ) -> Result<HookOutput, HandlerError> {
        match outsider {
            Some(handler) => handler.handle(input).await,
            None => command::ask(&self.config.command, &self.command_vars, input).await,
        }
    }

    async fn gate_tool(
        &self,
        mut output: HookOutput,
        input: &HookInput,
    ) -> Result<HookOutput, HandlerError> {
        for outsider in self.outsiders() {
            if output.tool_decision() == Some(Decision::Deny) {
                break;
            }
            output = output.stricter(self.ask(outsider, input).await?);
        }
        if output.decision == Some(Decision::Ask) && self.config.on_ask == OnAsk::Deny {
            output.decision = Some(Decision::Deny);
        }
        Ok(output)
    }

    /// One handler's failure must not cost another its event, or its opinion.
    async fn tell_all(&self, input: &HookInput) -> Result<HookOutput, HandlerError> {
        let (mut output, mut failure) = (HookOutput::default(), None);
        for outsider in self.outsiders() {
            match self.ask(outsider, input).await {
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

#[async_trait]
impl HookHandler for Policy {
    async fn handle(&self, input: &HookInput) -> Result<HookOutput, HandlerError> {
        match &input.event {
            HookEvent::PreToolUse {
                tool_name,
                tool_input,
            } => {
                self.gate_tool(self.own_verdict(tool_name, tool_input), input)
                    .await
            }
            _ => self.tell_all(input).await,
        }
    }
}

// These two leave out the command, whose arguments and environment may hold tokens.

impl fmt::Debug for PolicyConfig {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("PolicyConfig")
            .field("rules", &self.rules)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Policy")
            .field("config", &self.config)
            .finish_non_exhaustive()
    }
}
