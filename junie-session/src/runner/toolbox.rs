//! Runs commands as a turn's Junie would, without starting Junie.

use std::fmt;
use std::sync::Arc;

use junie_env::Vars;
use junie_process::Command;
use junie_scrub::KnownSecrets;
use junie_store::OpenTurn;

use super::state::off_thread;
use super::surroundings::Surroundings;
use crate::Error;
use crate::sandbox::Setup;
use crate::settings::Settings;

/// A session with its toolchains and sandbox in place. It is locked until this is dropped.
pub struct Toolbox {
    setup: Setup,
    surroundings: Surroundings,
    _turn: OpenTurn,
}

impl Toolbox {
    pub(crate) async fn open(
        settings: Arc<Settings>,
        vars: Vars,
        keys: KnownSecrets,
    ) -> Result<Self, Error> {
        let setup = Setup::plan(&settings, &vars, true).await?;
        off_thread(move || {
            let lock = settings.dir.lock()?;
            let mut turn = lock.open_turn(&settings.options.project, &keys)?;
            let (surroundings, _) = Surroundings::stage(&settings, &vars, &setup, &mut turn)?;
            Ok(Self {
                setup,
                surroundings,
                _turn: turn,
            })
        })
        .await?
    }

    /// What was set up.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Gives `command` the sandbox and the variables of Junie's commands, without any key.
    pub fn around(&self, command: Command) -> Command {
        self.surroundings.without_keys(command)
    }
}

impl fmt::Debug for Toolbox {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Toolbox").finish_non_exhaustive()
    }
}
