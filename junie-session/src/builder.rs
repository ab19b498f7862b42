//! Collects a session's settings, and checks them before anything is staged.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;

use junie_args::{ExtraOptions, Invocation, Model, ReservedFlags};
use junie_env::{Assets, EnvSource, ProcessEnv, SessionDir, SessionName, Vars};
use junie_hooks::{HookHandler, Relay, ToolFilter};
use junie_install::{CliProvider, Installer};
use junie_process::{Launcher, SystemLauncher};
use junie_protocol::{Mode, PermissionMode};
use junie_scrub::{KnownSecrets, Scrub, Scrubber};
use serde_json::Value;

use crate::launch::Setup;
use crate::{Config, Continuation, Error, FileStore, Session, SessionStore};

/// A [`Session`]'s settings. Each has a default.
#[must_use]
pub struct SessionBuilder {
    pub(crate) project: PathBuf,
    name: Option<SessionName>,
    state_dir: Option<PathBuf>,
    pub(crate) continuation: Continuation,
    pub(crate) config: Config,
    mode: Mode,
    model: String,
    extra_options: Vec<String>,
    pub(crate) permission_mode: PermissionMode,
    pub(crate) tools: ToolFilter,
    pub(crate) assets: Assets,
    pub(crate) asset_diagnostics: Vec<Value>,
    pub(crate) runtime: Option<String>,
    pub(crate) handlers: Vec<Arc<dyn HookHandler>>,
    pub(crate) relay: Relay,
    pub(crate) env: Box<dyn EnvSource>,
    cli: Option<Box<dyn CliProvider>>,
    pub(crate) store: Box<dyn SessionStore>,
    pub(crate) launcher: Box<dyn Launcher>,
}

impl SessionBuilder {
    pub(crate) fn new(project: PathBuf) -> Self {
        Self {
            project,
            name: None,
            state_dir: None,
            continuation: Continuation::default(),
            config: Config::default(),
            mode: Mode::Stream,
            model: String::new(),
            extra_options: Vec::new(),
            permission_mode: PermissionMode::default(),
            tools: ToolFilter::default(),
            assets: Assets::default(),
            asset_diagnostics: Vec::new(),
            runtime: None,
            handlers: Vec::new(),
            relay: Relay::default(),
            env: Box::new(ProcessEnv),
            cli: None,
            store: Box::new(FileStore),
            launcher: Box::new(SystemLauncher),
        }
    }

    /// The name by which the session is found again; a random one by default.
    pub fn name(self, name: SessionName) -> Self {
        Self {
            name: Some(name),
            ..self
        }
    }

    /// The project home; by default the one that One Works would use.
    pub fn state_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            state_dir: Some(folder.into()),
            ..self
        }
    }

    /// Whether an earlier session of this name may or must be continued.
    pub fn continuation(self, continuation: Continuation) -> Self {
        Self {
            continuation,
            ..self
        }
    }

    /// The adapter's config. Its relative paths start at the project.
    pub fn config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// Stream mode, the default, or direct mode, where Junie gets this process's terminal.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// One of Junie's own model names, or `default`.
    pub fn model(self, model: impl Into<String>) -> Self {
        Self {
            model: model.into(),
            ..self
        }
    }

    /// Further options for Junie. Any that the adapter owns is refused.
    pub fn extra_options(self, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            extra_options: options.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// The host's permission mode. Only `plan` changes anything.
    pub fn permission_mode(self, permission_mode: PermissionMode) -> Self {
        Self {
            permission_mode,
            ..self
        }
    }

    /// The tools that Junie may use.
    pub fn tools(self, tools: ToolFilter) -> Self {
        Self { tools, ..self }
    }

    /// The system prompt, MCP servers, skills and agents.
    pub fn assets(self, assets: Assets) -> Self {
        Self { assets, ..self }
    }

    /// Notes of the host's that `init` hands back.
    pub fn asset_diagnostics(self, asset_diagnostics: Vec<Value>) -> Self {
        Self {
            asset_diagnostics,
            ..self
        }
    }

    /// What hook handlers are told about the kind of host.
    pub fn runtime(self, runtime: impl Into<String>) -> Self {
        Self {
            runtime: Some(runtime.into()),
            ..self
        }
    }

    /// Adds a handler to the config's policy.
    pub fn hook_handler(mut self, handler: impl HookHandler + 'static) -> Self {
        self.handlers.push(Arc::new(handler));
        self
    }

    /// The program that relays hooks; this one by default.
    pub fn relay(self, relay: Relay) -> Self {
        Self { relay, ..self }
    }

    /// Where variables and keys come from; this process's environment by default.
    pub fn env(self, source: impl EnvSource + 'static) -> Self {
        Self {
            env: Box::new(source),
            ..self
        }
    }

    /// Where Junie comes from; by default an installer for the config's `cli`.
    pub fn cli(self, provider: impl CliProvider + 'static) -> Self {
        Self {
            cli: Some(Box::new(provider)),
            ..self
        }
    }

    /// Where the native id is kept; a [`FileStore`] by default.
    pub fn store(self, store: impl SessionStore + 'static) -> Self {
        Self {
            store: Box::new(store),
            ..self
        }
    }

    /// How Junie is started, for instance inside a sandbox.
    pub fn launcher(self, launcher: impl Launcher + 'static) -> Self {
        Self {
            launcher: Box::new(launcher),
            ..self
        }
    }

    /// Checks the settings. It writes nothing and starts nothing.
    pub fn build(self) -> Result<Session, Error> {
        let vars = self.env.vars();
        let secrets = vars.secrets();
        let setup = self
            .into_setup(&vars, &secrets)
            .map_err(|error| error.scrubbed(&secrets))?;
        Ok(Session::new(setup, secrets))
    }

    fn into_setup(mut self, vars: &Vars, secrets: &KnownSecrets) -> Result<Setup, Error> {
        let invocation = self.invocation(secrets)?;
        self.project = absolute(&self.project, "the project folder")?;
        if !self.project.is_dir() {
            let message = format!(
                "the project {} is not a folder; check its path",
                self.project.display()
            );
            return Err(Error::new("junie_project_not_found", message));
        }
        if let Some(store) = &mut self.config.network.trust_store {
            *store = self.project.join(&store);
            if !store.is_file() {
                let message = format!(
                    "`network.trustStore` is invalid: {} is not a file; check its path",
                    store.display()
                );
                return Err(Error::new("junie_config_invalid", message));
            }
        }

        let state_dir = self
            .state_dir
            .take()
            .map_or_else(|| junie_env::project_home(vars, &self.project), Ok)?;
        let random_name = || {
            format!(
                "{:010x}",
                RandomState::new().hash_one(std::process::id()) >> 24
            )
            .parse()
        };
        let dir = SessionDir::new(
            absolute(&state_dir, "the state folder")?,
            self.name.take().map_or_else(random_name, Ok)?,
        );
        let paths =
            [dir.root(), self.project.clone()].map(|path| path.to_string_lossy().into_owned());
        if [&self.model, dir.name().as_str(), &paths[0], &paths[1]]
            .iter()
            .any(|text| secrets.found_in(text))
        {
            let message = "the model, the session's name or a path holds an API key, which other users could then read; remove it";
            return Err(Error::new("junie_secret_in_argument", message));
        }

        let cli = self
            .cli
            .take()
            .unwrap_or_else(|| Box::new(self.config.installer().project(&self.project)));
        Ok(Setup {
            dir,
            invocation,
            cli,
            settings: self,
        })
    }

    fn invocation(&self, secrets: &KnownSecrets) -> Result<Invocation, Error> {
        let scrubber = Scrubber::new(secrets.clone());
        let mut invocation = Invocation::default();
        invocation.extra =
            ExtraOptions::new(&self.extra_options, &ReservedFlags::junie(), |text| {
                scrubber.scrub(text) != text
            })?;
        invocation.model = Model::new(&self.model)?;
        invocation.mode = self.mode;
        invocation.provider = self.config.provider;
        invocation.effort = self.config.effort;
        invocation.agent_mode = self.config.agent_mode;
        invocation.review = self.config.review;
        invocation.check_for_updates = self.config.disable_auto_update == Some(false);
        invocation.share_statistics = self.config.share_anonymous_statistics;
        Ok(invocation)
    }
}

impl Config {
    /// The installer for `cli`, behind the proxy of `network`.
    pub fn installer(&self) -> Installer {
        Installer::new(self.cli.clone())
            .proxy(self.network.proxy.as_ref().and_then(|proxy| proxy.url()))
    }
}

/// Junie gets paths inside text, so they must be UTF-8.
fn absolute(path: &std::path::Path, what: &str) -> Result<PathBuf, Error> {
    let path = std::path::absolute(path)
        .ok()
        .filter(|path| path.to_str().is_some());
    path.ok_or_else(|| {
        Error::new(
            "junie_path_invalid",
            format!("the path of {what} is empty or not UTF-8; choose another"),
        )
    })
}

impl fmt::Debug for SessionBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("SessionBuilder")
            .finish_non_exhaustive()
    }
}
