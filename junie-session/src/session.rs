//! A conversation with Junie, one turn at a time.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use junie_env::{SessionDir, Vars};
use junie_protocol::Init;
use junie_scrub::KnownSecrets;
use tokio::sync::{Mutex, watch};

use crate::launch::Setup;
use crate::{Continuation, Error, SessionBuilder, Turn};

/// What one turn leaves for the next. Holding it is having the turn.
pub(crate) struct Memory {
    /// Every key that the session has seen, since Junie can repeat an old one.
    pub(crate) secrets: KnownSecrets,
    pub(crate) continuation: Continuation,
    pub(crate) is_first_turn: bool,
}

/// A named conversation in one project. Dropping it cancels its running turn.
pub struct Session {
    setup: Arc<Setup>,
    memory: Arc<Mutex<Memory>>,
    /// Never sent on: turns watch for it to be dropped.
    alive: watch::Sender<()>,
}

impl Session {
    /// Settings for a session that works on this folder.
    pub fn builder(project: impl Into<PathBuf>) -> SessionBuilder {
        SessionBuilder::new(project.into())
    }

    pub(crate) fn new(setup: Setup, secrets: KnownSecrets) -> Self {
        let memory = Memory {
            secrets,
            continuation: setup.settings.continuation,
            is_first_turn: true,
        };
        Self {
            setup: Arc::new(setup),
            memory: Arc::new(Mutex::new(memory)),
            alive: watch::Sender::new(()),
        }
    }

    /// The session's name and folders.
    pub fn dir(&self) -> &SessionDir {
        &self.setup.dir
    }

    /// Installs Junie if need be and checks that a turn could start. A turn does this itself.
    pub async fn prepare(&self) -> Result<Init, Error> {
        let mut memory = self.memory.lock().await;
        let vars = self.refresh(&mut memory);
        let prepared = self.setup.prepare(&memory, &vars).await;
        prepared
            .map(|(_, cli)| self.setup.init(&cli, &memory.secrets))
            .map_err(|error| error.scrubbed(&memory.secrets))
    }

    /// Starts a turn once the earlier ones have ended, in the order of the calls.
    ///
    /// Dropping the future cancels the wait, or the install.
    pub async fn turn(&self, prompt: impl Into<String>) -> Result<Turn, Error> {
        self.start(Some(prompt.into())).await
    }

    /// In direct mode, starts Junie without a task, so that it asks for one at the terminal.
    pub async fn interactive_turn(&self) -> Result<Turn, Error> {
        self.start(None).await
    }

    async fn start(&self, prompt: Option<String>) -> Result<Turn, Error> {
        let mut memory = Arc::clone(&self.memory).lock_owned().await;
        let vars = self.refresh(&mut memory);
        let launch = self
            .setup
            .launch(prompt, &memory, &vars)
            .await
            .map_err(|error| error.scrubbed(&memory.secrets))?;
        memory.is_first_turn = false;
        Ok(Turn::start(
            Arc::clone(&self.setup),
            launch,
            memory,
            self.alive.subscribe(),
        ))
    }

    fn refresh(&self, memory: &mut Memory) -> Vars {
        let vars = self.setup.settings.env.vars();
        memory.secrets = memory.secrets.union(&vars.secrets());
        vars
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Session({:?})", self.dir().name().as_str())
    }
}
