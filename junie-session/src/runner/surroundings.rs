//! The variables and the sandbox that a turn's commands run in.

use std::sync::Arc;

use junie_env::{HostTask, Vars};
use junie_process::{Child, Command, Confinement, Control, Launcher};
use junie_protocol::Problem;
use junie_store::OpenTurn;

use crate::Error;
use crate::network::Restriction;
use crate::sandbox::Setup;
use crate::settings::Settings;

pub(super) struct Surroundings {
    /// With the keys.
    junies_vars: Vars,
    keyless_vars: Vars,
    confinements: Vec<Confinement>,
    pub(super) restriction: Option<Arc<Restriction>>,
    control: Control,
}

impl Surroundings {
    /// Stages the shared toolchains, and sets the sandbox up around all that was staged. It blocks.
    pub(super) fn stage(
        settings: &Settings,
        vars: &Vars,
        setup: &Setup,
        turn: &mut OpenTurn,
    ) -> Result<(Self, Vec<Problem>), Error> {
        let (project, sandbox) = (&settings.options.project, setup.sandbox.as_ref());
        let mut warnings = setup.shared.warnings.clone();
        warnings.extend(setup.shared.stage(&settings.dir)?);
        warnings.extend(setup.closed_repository());
        let temp_dir = sandbox.map(|sandbox| sandbox.temporary().to_owned());
        if let Some(folder) = &temp_dir {
            turn.adopt_temp_dir(folder)?;
        }

        let mut child_env = settings.child_env.clone();
        child_env.shared = setup.shared.variables.clone();
        if let Some(task) = HostTask::of(vars) {
            // The sandbox can open only a folder that exists.
            for folder in task.note_folders() {
                junie_env::files::create_dir(&folder)?;
            }
            child_env
                .shared
                .push(task.block_child_tasks(&settings.dir)?);
        }
        child_env.extended = setup.shared.extended.clone();
        child_env.temp_dir = temp_dir;
        let restriction = setup
            .network
            .as_ref()
            .map(|plan| plan.start(settings, vars, &mut child_env));
        let restriction = restriction.transpose()?.map(Arc::new);
        let mut junies_vars = child_env.build(vars, &settings.dir, project);
        child_env
            .shell_startup(&mut junies_vars, &settings.dir.home(), std::process::id())
            .write()?;
        let surroundings = Self {
            junies_vars,
            keyless_vars: child_env.build_without_keys(vars, &settings.dir, project),
            confinements: match (sandbox, &restriction) {
                (Some(sandbox), Some(restriction)) => restriction.confinements(sandbox)?,
                (Some(sandbox), None) => vec![sandbox.confinement()?],
                (None, _) => Vec::new(),
            },
            restriction,
            control: settings.boundaries.control.clone(),
        };
        Ok((surroundings, warnings))
    }

    pub(super) fn around_junie(&self, command: Command) -> Command {
        self.around(command, &self.junies_vars)
    }

    pub(super) fn without_keys(&self, command: Command) -> Command {
        self.around(command, &self.keyless_vars)
    }

    fn around(&self, command: Command, vars: &Vars) -> Command {
        let command = command.envs(vars.iter()).control(self.control.clone());
        self.confinements
            .iter()
            .cloned()
            .fold(command, Command::confined)
    }
}

/// Starts the `verify` command, which runs Junie's code, as confined as Junie and without its keys.
pub(super) struct KeylessLauncher {
    pub(super) launcher: Arc<dyn Launcher>,
    pub(super) surroundings: Surroundings,
}

impl Launcher for KeylessLauncher {
    fn launch(&self, command: Command) -> Result<Child, junie_process::Error> {
        self.launcher
            .launch(self.surroundings.without_keys(command))
    }
}
