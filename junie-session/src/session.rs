//! A conversation with Junie, one turn at a time.

use std::fmt;
use std::sync::Arc;

use junie_assets::Attachment;
use junie_env::Vars;
use junie_process::Control;
use junie_protocol::{Init, TurnResult};
use junie_store::StoredSession;
use tokio::sync::{Mutex, watch};

use crate::boundaries::Boundaries;
use crate::memory::Memory;
use crate::options::Options;
use crate::redactor::Redactor;
use crate::runner::{self, Runner, Toolbox};
use crate::sandbox::Setup;
use crate::settings::Settings;
use crate::{AsyncEnvSource, Changes, Error, Turn};

/// A named conversation in one project. Dropping it cancels its running turn.
pub struct Session {
    settings: Arc<Settings>,
    env: Box<dyn AsyncEnvSource>,
    memory: Arc<Mutex<Memory>>,
    /// Never sent on: turns watch for it to be dropped.
    alive: watch::Sender<()>,
}

impl Session {
    pub(crate) fn new(
        options: Options,
        boundaries: Boundaries,
        env: Box<dyn AsyncEnvSource>,
        vars: &Vars,
    ) -> Result<Self, Error> {
        let mut redactor = Redactor {
            hosts_own: boundaries.scrub.clone(),
            ..Redactor::default()
        };
        let settings = Settings::check(options, boundaries, vars, &mut redactor);
        let settings = settings.map_err(|error| error.scrubbed(&redactor))?;
        let memory = Memory {
            redactor,
            continuation: settings.options.continuation,
            is_first_turn: true,
        };
        Ok(Self {
            settings: Arc::new(settings),
            env,
            memory: Arc::new(Mutex::new(memory)),
            alive: watch::Sender::new(()),
        })
    }

    /// The session's name and folders.
    pub fn dir(&self) -> &StoredSession {
        &self.settings.dir
    }

    /// What its turns changed in the project, with undo and redo.
    pub fn changes(&self) -> Changes {
        // While a turn holds the memory, nothing can be restored, and what is stored has no keys.
        let keys = self
            .memory
            .try_lock()
            .map(|memory| memory.redactor.keys.clone());
        Changes::of(self.dir(), &keys.unwrap_or_default())
    }

    /// Pauses the running turn and its timeouts, as for Ctrl-Z.
    pub fn control(&self) -> &Control {
        &self.settings.boundaries.control
    }

    /// Installs Junie if need be and checks that a turn could start. A turn does this itself.
    ///
    /// # Errors
    ///
    /// The refusal that a turn would get, apart from those for its prompt and for a busy session.
    pub async fn prepare(&self) -> Result<Init, Error> {
        let mut memory = self.memory.lock().await;
        let vars = self.fresh_vars(&mut memory).await?;
        drop(memory);
        self.prepare_with(&vars).await
    }

    pub(crate) async fn prepare_with(&self, vars: &Vars) -> Result<Init, Error> {
        let memory = self.memory.lock().await;
        let init = runner::rehearse(&self.settings, &memory, vars).await;
        init.map_err(|error| error.scrubbed(&memory.redactor))
    }

    /// The sandbox and the toolchains that a turn would get now. It writes nothing.
    ///
    /// # Errors
    ///
    /// The refusal that a turn would get for them.
    pub async fn plan_setup(&self) -> Result<Setup, Error> {
        let mut memory = self.memory.lock().await;
        let vars = self.fresh_vars(&mut memory).await?;
        let setup = Setup::plan(&self.settings, &vars, true).await;
        setup.map_err(|error| error.scrubbed(&memory.redactor))
    }

    /// Puts the sandbox and the toolchains in place, for commands of your own.
    ///
    /// # Errors
    ///
    /// As [`plan_setup`](Self::plan_setup), or if the session is busy or cannot be written.
    pub async fn toolbox(&self) -> Result<Toolbox, Error> {
        let mut memory = self.memory.lock().await;
        let vars = self.fresh_vars(&mut memory).await?;
        let keys = memory.redactor.keys.clone();
        let toolbox = Toolbox::open(Arc::clone(&self.settings), vars, keys).await;
        toolbox.map_err(|error| error.scrubbed(&memory.redactor))
    }

    /// Runs one turn to its end. A refusal is a result too, with the status `refused`.
    ///
    /// Dropping the future cancels the turn. For its events, use [`turn`](Self::turn).
    pub async fn run(&self, prompt: impl Into<String>) -> TurnResult {
        match self.turn(prompt).await {
            Ok(turn) => turn.result().await,
            Err(refusal) => refusal.report(&Redactor::default()).result(),
        }
    }

    /// Starts a turn once the earlier ones have ended, in the order of the calls.
    ///
    /// Dropping the future cancels the wait, or the install.
    ///
    /// # Errors
    ///
    /// A refusal: Junie has not run, and the stored id is as it was.
    pub async fn turn(&self, prompt: impl Into<String>) -> Result<Turn, Error> {
        self.turn_with_attachments(prompt, Vec::new()).await
    }

    /// Starts a turn with files for Junie to open. The prompt should name each one's
    /// [`path`](Attachment::path) in this session's [`dir`](Self::dir).
    ///
    /// # Errors
    ///
    /// As [`turn`](Self::turn).
    pub async fn turn_with_attachments(
        &self,
        prompt: impl Into<String>,
        attachments: Vec<Attachment>,
    ) -> Result<Turn, Error> {
        self.start(Some(prompt.into()), attachments).await
    }

    /// In direct mode, starts Junie without a task, so that it asks for one at the terminal.
    ///
    /// # Errors
    ///
    /// As [`turn`](Self::turn), and `junie_prompt_empty` in stream mode.
    pub async fn interactive_turn(&self) -> Result<Turn, Error> {
        self.start(None, Vec::new()).await
    }

    async fn start(
        &self,
        prompt: Option<String>,
        attachments: Vec<Attachment>,
    ) -> Result<Turn, Error> {
        let mut memory = Arc::clone(&self.memory).lock_owned().await;
        let vars = self.fresh_vars(&mut memory).await?;
        let redactor = memory.redactor.clone();
        let settings = Arc::clone(&self.settings);
        let runner = Runner::start(settings, memory, vars, prompt, attachments).await;
        let runner = runner.map_err(|error| error.scrubbed(&redactor))?;
        Ok(Turn::start(runner, self.alive.subscribe()))
    }

    async fn fresh_vars(&self, memory: &mut Memory) -> Result<Vars, Error> {
        let vars = self.env.vars().await;
        let vars = vars.map_err(|error| error.scrubbed(&memory.redactor))?;
        memory
            .redactor
            .learn(&self.settings.child_env.secrets(&vars).known);
        Ok(vars)
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Session({:?})", self.dir().name().as_str())
    }
}
