//! The variables and the sandbox that a turn's commands run in.

use std::path::PathBuf;
use std::sync::Arc;

use junie_assets::Staged;
use junie_env::Vars;
use junie_process::{Child, Command, Confinement, Control, Launcher};
use junie_protocol::Problem;

use crate::Error;
use crate::plan::Facts;
use crate::sandbox::{Layout, Sandbox};
use crate::settings::Settings;

pub(super) struct Surroundings {
    /// With the keys.
    junies_vars: Vars,
    keyless_vars: Vars,
    confinement: Option<Confinement>,
    control: Control,
}

pub(super) fn layout(settings: &Settings) -> Layout {
    Layout::new(
        &settings.options.project,
        &settings.state_dir,
        &settings.dir,
    )
}

impl Surroundings {
    /// Stages the shared toolchains, and sets the sandbox up around all that was staged. It blocks.
    pub(super) fn stage(
        settings: &Settings,
        facts: &Facts,
        staged: &Staged,
        temp_dir: Option<PathBuf>,
    ) -> Result<(Self, Vec<Problem>), Error> {
        let (config, project) = (settings.config(), &settings.options.project);
        let sharing = config.sharing();
        let shared = sharing.stage(&settings.child_env, &facts.vars, &settings.dir, project)?;

        let mut layout = layout(settings);
        layout.executable = Some(facts.cli.executable.clone());
        layout.needed = staged.sources.clone();
        layout
            .needed
            .extend(settings.boundaries.relay.program().ok());
        layout.needed.extend(config.network.trust_store.clone());
        (layout.shared_read, layout.shared_write, layout.shared_hide) =
            (shared.read, shared.write, shared.hide);
        let sandbox = Sandbox::plan(&config.sandbox, &layout, &facts.vars)?;
        let mut warnings = shared.warnings;
        warnings.extend(sandbox.as_ref().and_then(Sandbox::warning));

        let mut child_env = settings.child_env.clone();
        child_env.shared = shared.variables;
        child_env.temp_dir = temp_dir;
        let mut junies_vars = child_env.build(&facts.vars, &settings.dir, project);
        child_env
            .shell_startup(&mut junies_vars, &settings.dir.home(), std::process::id())
            .write()?;
        let surroundings = Self {
            junies_vars,
            keyless_vars: child_env.build_without_keys(&facts.vars, &settings.dir, project),
            confinement: sandbox.as_ref().map(Sandbox::confinement).transpose()?,
            control: settings.boundaries.control.clone(),
        };
        Ok((surroundings, warnings))
    }

    pub(super) fn around_junie(&self, command: Command) -> Command {
        self.around(command, &self.junies_vars)
    }

    fn around(&self, command: Command, vars: &Vars) -> Command {
        let command = command.envs(vars.iter()).control(self.control.clone());
        match &self.confinement {
            Some(confinement) => command.confined(confinement.clone()),
            None => command,
        }
    }
}

/// Starts the `verify` command, which runs Junie's code, as confined as Junie and without its keys.
pub(super) struct KeylessLauncher {
    pub(super) launcher: Arc<dyn Launcher>,
    pub(super) surroundings: Surroundings,
}

impl Launcher for KeylessLauncher {
    fn launch(&self, command: Command) -> Result<Child, junie_process::Error> {
        let surroundings = &self.surroundings;
        self.launcher
            .launch(surroundings.around(command, &surroundings.keyless_vars))
    }
}
