//! Collects a session's settings.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use junie_args::ArgPolicy;
use junie_assets::Assets;
use junie_env::{EnvSource, ProcessEnv, SessionName};
use junie_hooks::{Approver, HookHandler, Relay, ToolFilter};
use junie_install::CliProvider;
use junie_policy::Lists;
use junie_process::Launcher;
use junie_protocol::{Init, Mode, PermissionMode};
use junie_scrub::Scrub;
use junie_store::{JanitorProgram, SessionSettings};
use serde_json::Value;

use crate::boundaries::Boundaries;
use crate::env_source::Immediate;
use crate::options::Options;
use crate::{AsyncEnvSource, Config, Continuation, Error, Session, SessionStore};

/// A [`Session`]'s settings. Each has a default.
#[must_use]
pub struct SessionBuilder {
    options: Options,
    boundaries: Boundaries,
    env: Box<dyn EnvSource>,
}

impl Session {
    /// Settings for a session that works on this folder.
    pub fn builder(project: impl Into<PathBuf>) -> SessionBuilder {
        SessionBuilder {
            options: Options {
                project: project.into(),
                ..Options::default()
            },
            boundaries: Boundaries::default(),
            env: Box::new(ProcessEnv),
        }
    }
}

impl SessionBuilder {
    /// The name by which the session is found again; a random one by default.
    pub fn name(mut self, name: SessionName) -> Self {
        self.options.name = Some(name);
        self
    }

    /// The project home; by default the one that One Works would use.
    pub fn state_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.state_dir = Some(folder.into());
        self
    }

    /// Whether an earlier session of this name may or must be continued.
    pub fn continuation(mut self, continuation: Continuation) -> Self {
        self.options.continuation = continuation;
        self
    }

    /// The adapter's config. Its relative paths start at the project.
    pub fn config(mut self, config: Config) -> Self {
        self.options.config = config;
        self
    }

    /// Stream mode, the default, or direct mode, where Junie gets this process's terminal.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.options.mode = mode;
        self
    }

    /// One of Junie's own model names, or `default`. Unless it is blank, it wins over the config.
    pub fn model(mut self, model: impl Into<String>) -> Self {
        self.options.model = model.into();
        self
    }

    /// Further options for Junie. Any that the adapter owns is refused.
    pub fn extra_options(mut self, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.options.extra_options = options.into_iter().map(Into::into).collect();
        self
    }

    /// The host's permission mode; by default the one that the session remembers.
    ///
    /// `plan` allows no change. Under `dontAsk`, what the default preset would ask about is denied.
    /// `bypassPermissions` switches the default preset and sandbox off, but none that a config names.
    pub fn permission_mode(mut self, mode: PermissionMode) -> Self {
        self.options.named_permission_mode = Some(mode);
        self
    }

    /// What the session is to remember, for a caller that has read
    /// [its settings](junie_store::StoredSession::settings) and applied them itself, as `run` does.
    /// Without this, the session's remembered guards fill in what the config leaves unset.
    pub fn remember(mut self, settings: SessionSettings) -> Self {
        self.options.applied_settings = Some(settings);
        self
    }

    /// The host's lists of what is allowed, asked about and denied. They add to the config's policy.
    pub fn permissions(mut self, lists: Lists) -> Self {
        self.options.permissions = lists;
        self
    }

    /// The tools that Junie may use.
    pub fn tools(mut self, tools: ToolFilter) -> Self {
        self.options.tools = tools;
        self
    }

    /// The files that the config came from. A preset does not let Junie change them unasked.
    pub fn guard_files(mut self, files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.options.guard_files = files.into_iter().map(Into::into).collect();
        self
    }

    /// The files that the host would take a config from without being told to, whether or not they
    /// exist. A turn is refused if its sandbox would let Junie write one.
    pub fn user_configs(mut self, files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.options.user_configs = files.into_iter().map(Into::into).collect();
        self
    }

    /// The files that the host has read into the prompt or the assets. A turn is refused if a link
    /// that Junie could have made leads one of them to something that its sandbox hides.
    pub fn named_files(mut self, files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.options.named_files = files.into_iter().map(Into::into).collect();
        self
    }

    /// The system prompt, MCP servers, skills and agents.
    pub fn assets(mut self, assets: Assets) -> Self {
        self.options.assets = assets;
        self
    }

    /// Notes of the host's that `init` hands back.
    pub fn asset_diagnostics(mut self, notes: Vec<Value>) -> Self {
        self.options.asset_diagnostics = notes;
        self
    }

    /// What hook handlers are told about the kind of host.
    pub fn runtime(mut self, runtime: impl Into<String>) -> Self {
        self.options.runtime = Some(runtime.into());
        self
    }

    /// Whether turns have `operation` events, at most 5 s apart, that say what is going on.
    pub fn activity(mut self, is_wanted: bool) -> Self {
        self.options.activity = is_wanted;
        self
    }

    /// Whether turns have a `verdict` event for each tool call that the gate sees.
    pub fn verdicts(mut self, is_wanted: bool) -> Self {
        self.options.verdicts = is_wanted;
        self
    }

    /// Adds a handler to the config's policy.
    pub fn hook_handler(mut self, handler: impl HookHandler + 'static) -> Self {
        self.boundaries.handlers.push(Arc::new(handler));
        self
    }

    /// Who answers when the policy asks about a tool call; nobody by default.
    pub fn approver(mut self, approver: impl Approver + 'static) -> Self {
        self.boundaries.approver = Some(Arc::new(approver));
        self
    }

    /// Hears what a restricted network opens and closes, and is asked about a host before the
    /// approver is.
    pub fn network_watcher(mut self, watcher: Arc<dyn junie_network::Watcher>) -> Self {
        self.boundaries.network_watcher = Some(watcher);
        self
    }

    /// Removes more from prompts, events, errors, hook payloads and the history, after the
    /// session's keys have gone. Junie's own files are masked for the keys alone.
    pub fn scrub(mut self, scrub: impl Scrub + 'static) -> Self {
        self.boundaries.scrub = Some(Arc::new(scrub));
        self
    }

    /// Refuses more extra options, after the built-in checks have passed them.
    pub fn arg_policy(mut self, policy: impl ArgPolicy + 'static) -> Self {
        self.boundaries.arg_policy = Some(Box::new(policy));
        self
    }

    /// The program that relays hooks; this one by default.
    pub fn relay(mut self, relay: Relay) -> Self {
        self.boundaries.relay = relay;
        self
    }

    /// The program that masks keys if this one is killed; by default this one, if it has called
    /// [`helpers_if_invoked`](crate::helpers_if_invoked).
    pub fn janitor(mut self, program: JanitorProgram) -> Self {
        self.boundaries.janitor = program;
        self
    }

    /// Where variables and keys come from; this process's environment by default.
    pub fn env(mut self, source: impl EnvSource + 'static) -> Self {
        self.env = Box::new(source);
        self
    }

    /// Where Junie comes from; by default an installer for the config's `cli`.
    pub fn cli(mut self, provider: impl CliProvider + 'static) -> Self {
        self.boundaries.cli = Some(Box::new(provider));
        self
    }

    /// Where the native id is kept; a [`FileStore`](crate::FileStore) by default.
    pub fn store(mut self, store: impl SessionStore + 'static) -> Self {
        self.boundaries.store = Box::new(store);
        self
    }

    /// How Junie and the `verify` command are started. The config's sandbox holds either way.
    pub fn launcher(mut self, launcher: impl Launcher + 'static) -> Self {
        self.boundaries.launcher = Arc::new(launcher);
        self
    }

    /// Checks the settings. It writes nothing and starts nothing.
    ///
    /// # Errors
    ///
    /// A refusal, if a setting is wrong, a file that one names is unusable, or a key is in one.
    pub fn build(self) -> Result<Session, Error> {
        let vars = self.env.vars();
        Session::new(
            self.options,
            self.boundaries,
            Box::new(Immediate(self.env)),
            &vars,
        )
    }

    /// Builds and [prepares](Session::prepare) a session whose variables come from `source`, in
    /// place of [`env`](Self::env). It asks `source` once.
    ///
    /// # Errors
    ///
    /// Those of `source`, of [`build`](Self::build) and of [`Session::prepare`].
    pub async fn open(
        self,
        source: impl AsyncEnvSource + 'static,
    ) -> Result<(Session, Init), Error> {
        let vars = source.vars().await?;
        let session = Session::new(self.options, self.boundaries, Box::new(source), &vars)?;
        let init = session.prepare_with(&vars).await?;
        Ok((session, init))
    }
}

impl fmt::Debug for SessionBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("SessionBuilder")
            .finish_non_exhaustive()
    }
}
