//! What Junie's commands will run in, decided once for a turn and before anything is staged.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use junie_env::Vars;
use junie_git::Repository;
use junie_policy::{Places, SandboxLimits};
use junie_protocol::{PermissionMode, Problem};
use junie_sandbox::{Choice, Purpose, Sandbox, SandboxMode, system_backend};
use junie_share::{Sandboxing, Shared, Sharing};
use junie_trust::Writable;

use super::layout::{install, layout};
use super::trust::Trust;
use crate::Error;
use crate::network::NetworkPlan;
use crate::runner::off_thread;
use crate::settings::Settings;

/// The sandbox and the toolchains of one turn.
#[derive(Clone, Debug)]
pub struct Setup {
    /// `None` if the turn has none.
    pub sandbox: Option<Sandbox>,
    /// What the turn gets of the user's tools.
    pub shared: Shared,
    pub(crate) trust: Trust,
    /// `None` if the network is open.
    pub(crate) network: Option<NetworkPlan>,
    choice: Choice,
    /// The top of the checkout around the project.
    checkout: Option<PathBuf>,
    /// The folders of `sandbox.write`.
    added: Vec<PathBuf>,
}

impl Setup {
    /// A trial does not even create a missing cache.
    pub(crate) async fn plan(
        settings: &Arc<Settings>,
        vars: &Vars,
        is_trial: bool,
    ) -> Result<Self, Error> {
        let purpose = match settings.options.permission_mode {
            PermissionMode::Plan => Purpose::Plan,
            PermissionMode::BypassPermissions => Purpose::Bypass,
            _ => Purpose::Work,
        };
        let (config, project) = (&settings.config().sandbox, &settings.options.project);
        let notes = settings.dir.sandbox_notes();
        let choice = Choice::make(config, purpose, project, &notes, system_backend()).await?;
        let (settings, vars) = (Arc::clone(settings), vars.clone());
        off_thread(move || Self::plan_in(choice, &settings, &vars, is_trial)).await?
    }

    fn plan_in(
        choice: Choice,
        settings: &Settings,
        vars: &Vars,
        is_trial: bool,
    ) -> Result<Self, Error> {
        let (config, project) = (settings.config(), &settings.options.project);
        let home = junie_env::real_home(vars)?;
        let repository = Repository::of(project, &home);
        let checkout = repository.checkout().map(|checkout| checkout.top.clone());
        let added = config.sandbox.write_paths(&home, project)?;
        let sharing = Sharing {
            shares: config.share.clone(),
            sandboxing: match choice.mode() {
                SandboxMode::Off => Sandboxing::Off,
                SandboxMode::Auto | SandboxMode::Workspace => Sandboxing::Workspace,
                SandboxMode::ReadOnly => Sandboxing::ReadOnly,
            },
            also_project: checkout.iter().chain(&added).cloned().collect(),
            is_trial,
        };
        let shared = sharing.plan(&settings.child_env, vars, &settings.dir, project)?;
        let mut sandbox = Sandbox::plan(&choice, layout(settings, vars, &shared)?)?;
        let trust = match &mut sandbox {
            Some(sandbox) => Trust::check(&settings.options, vars, sandbox)?,
            None => Trust::default(),
        };
        Ok(Self {
            network: NetworkPlan::new(settings, vars, sandbox.as_ref(), &shared)?,
            sandbox,
            trust,
            shared,
            choice,
            checkout,
            added,
        })
    }

    /// The mode in force. It is never `auto`.
    pub fn mode(&self) -> SandboxMode {
        self.choice.mode()
    }

    /// The folders from which nothing may run outside the sandbox.
    pub fn distrusted(&self) -> &Writable {
        &self.trust.writable
    }

    /// The folders of `sandbox.write` and `--add-dir`.
    pub(crate) fn added_folders(&self) -> &[PathBuf] {
        &self.added
    }

    /// The warning that `auto` found no sandbox, if it found none.
    pub fn missing_sandbox(&self) -> Option<Problem> {
        let message = format!(
            "Junie runs without a sandbox, so only the policy protects your files: {}",
            self.choice.missing()?
        );
        Some(Problem::warning(junie_codes::SANDBOX_OFF, message))
    }

    /// The warning that the sandbox allows no commit, if it allows none.
    pub fn closed_repository(&self) -> Option<Problem> {
        let message = self.sandbox.as_ref()?.git_warning()?;
        Some(Problem::warning(junie_codes::SANDBOX_GIT_CLOSED, message))
    }

    /// Keeps Junie's own program readable, and the shared folder that it lies in closed.
    pub(crate) fn add_junie(&mut self, executable: &Path) -> Result<(), Error> {
        self.add(&install(executable), &[executable.to_owned()])
    }

    /// Keeps what the staged skills and agents link to readable.
    pub(crate) fn add_assets(&mut self, sources: &[PathBuf]) -> Result<(), Error> {
        self.add(sources, &[])
    }

    fn add(&mut self, needed: &[PathBuf], trusted: &[PathBuf]) -> Result<(), Error> {
        match &mut self.sandbox {
            Some(sandbox) if !needed.is_empty() => Ok(sandbox.add(needed, trusted)?),
            _ => Ok(()),
        }
    }

    /// Tells the policy what belongs to the project, and what the sandbox would block.
    pub(crate) fn describe(&self, places: Places) -> Places {
        let places = self.checkout.iter().fold(places, Places::checkout);
        let places = self.added.iter().fold(places, Places::also_project);
        match &self.sandbox {
            Some(sandbox) => places
                .temporary(sandbox.temporary())
                .sandbox(Arc::new(Limits(sandbox.clone()))),
            None => places,
        }
    }
}

#[derive(Debug)]
struct Limits(Sandbox);

impl SandboxLimits for Limits {
    fn can_write(&self, path: &Path) -> bool {
        self.0.can_write(path)
    }

    fn can_read(&self, path: &Path) -> bool {
        !self.0.is_hidden(path)
    }
}
