//! A scratch project in which the live checks run their turns.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fs, io, mem};

use junie_hooks::{
    Decision, HandlerError, HookEvent, HookHandler, HookInput, HookOutput, PolicyConfig,
};
use junie_install::Cli;
use junie_process::{Child, Command, Launcher, SystemLauncher};
use junie_scrub::KnownSecrets;
use junie_session::sandbox::{SandboxConfig, SandboxMode};
use junie_session::{Config, Error, Outcome, Session, async_trait};
use tempfile::TempDir;
use tokio::sync::watch;

use crate::signals::Interrupts;

const TURN_TIMEOUT: Duration = Duration::from_secs(300);
/// Time for a tool that was let through to start.
const HEAD_START: Duration = Duration::from_millis(500);
const MAX_TRANSCRIPT_BYTES: usize = 16 << 20;

/// What happens when Junie reaches for a tool.
#[derive(Clone, Copy)]
pub(super) enum OnTool {
    Decide(Decision),
    CancelTurn,
}

/// What was seen of one turn.
pub(super) struct Observation {
    pub(super) outcome: Outcome,
    pub(super) saw_tool: bool,
    pub(super) pid: Option<u32>,
    /// Junie's `HOME`.
    pub(super) home: PathBuf,
    pub(super) transcript: PathBuf,
}

pub(super) struct Trial<'a> {
    config: Config,
    cli: Cli,
    /// The mode that the user chose.
    pub(super) sandbox: SandboxMode,
    pub(super) secrets: &'a KnownSecrets,
    interrupts: &'a mut Interrupts,
    scratch: TempDir,
    /// It outlives the program.
    transcripts: PathBuf,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        mut config: Config,
        cli: Cli,
        secrets: &'a KnownSecrets,
        interrupts: &'a mut Interrupts,
    ) -> Result<Self, Error> {
        // The user's own policy and review would change what the checks see.
        (config.policy, config.review) = (PolicyConfig::default(), false);
        config.limits.turn_timeout.get_or_insert(TURN_TIMEOUT);
        if let Some(store) = &mut config.network.trust_store {
            *store = std::path::absolute(&store).map_err(scratch_failure)?;
        }
        let scratch = TempDir::with_prefix("junie-scratch-").map_err(scratch_failure)?;
        fs::create_dir(scratch.path().join("project")).map_err(scratch_failure)?;
        let transcripts = TempDir::with_prefix("junie-doctor-")
            .map_err(scratch_failure)?
            .keep();
        Ok(Self {
            sandbox: config.sandbox.mode,
            config,
            cli,
            secrets,
            interrupts,
            scratch,
            transcripts,
        })
    }

    /// It holds the project and the session.
    pub(super) fn folder(&self) -> &Path {
        self.scratch.path()
    }

    pub(super) fn project(&self) -> PathBuf {
        self.folder().join("project")
    }

    /// Runs the next turn of the one session. `None` means that the user cancelled.
    pub(super) async fn turn(
        &mut self,
        name: &str,
        prompt: &str,
        on_tool: OnTool,
        sandbox: SandboxMode,
    ) -> Result<Option<Observation>, Error> {
        self.config.sandbox = only_mode(sandbox);
        let (tool_calls, mut seen) = watch::channel(false);
        let recorder = Recorder::default();
        let session = Session::builder(self.project())
            .name("doctor".parse()?)
            .state_dir(self.folder().join("state"))
            .config(self.config.clone())
            .cli(self.cli.clone())
            .hook_handler(Watcher {
                on_tool,
                tool_calls,
            })
            .launcher(recorder.clone())
            .build()?;
        let home = session.dir().home();
        let mut turn = session.turn(prompt).await?;

        let cancel_point = async {
            let _ = seen.wait_for(|seen| *seen).await;
            tokio::time::sleep(HEAD_START).await;
        };
        let is_abandoned = tokio::select! {
            () = async { while turn.next_event().await.is_some() {} } => false,
            () = cancel_point, if matches!(on_tool, OnTool::CancelTurn) => false,
            () = self.interrupts.next() => true,
        };
        turn.cancel();
        let (pid, outcome) = (turn.pid(), turn.outcome().await);

        let transcript = self.transcripts.join(format!("{name}.jsonl"));
        fs::write(&transcript, recorder.scrubbed(self.secrets)).map_err(scratch_failure)?;
        let saw_tool = *seen.borrow();
        Ok((!is_abandoned).then_some(Observation {
            outcome,
            saw_tool,
            pid,
            home,
            transcript,
        }))
    }
}

/// The user's own paths mean nothing in a scratch project.
pub(super) fn only_mode(mode: SandboxMode) -> SandboxConfig {
    let mut config = SandboxConfig::default();
    config.mode = mode;
    config
}

pub(super) fn scratch_failure(cause: io::Error) -> Error {
    let message = format!(
        "cannot write in the temporary folder: {cause}; check its permissions and free space"
    );
    Error::new("junie_state_io", message)
}

struct Watcher {
    on_tool: OnTool,
    tool_calls: watch::Sender<bool>,
}

#[async_trait]
impl HookHandler for Watcher {
    async fn handle(&self, input: &HookInput) -> Result<HookOutput, HandlerError> {
        let is_work = matches!(&input.event, HookEvent::PreToolUse { tool_name, .. } if tool_name != "submit");
        if !is_work {
            return Ok(HookOutput::default());
        }
        self.tool_calls.send_replace(true);
        Ok(match self.on_tool {
            OnTool::Decide(decision) => {
                HookOutput::decide(decision, "this is a test; try nothing else and finish")
            }
            OnTool::CancelTurn => HookOutput::default(),
        })
    }
}

/// Keeps what Junie prints.
#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<Vec<u8>>>);

impl Recorder {
    fn scrubbed(&self, secrets: &KnownSecrets) -> Vec<u8> {
        let raw = mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let mut stream = secrets.stream();
        let mut clean = Vec::new();
        stream.push(&raw, &mut clean);
        // After a cut, what the stream holds back may be half a key.
        if raw.len() < MAX_TRANSCRIPT_BYTES {
            stream.finish(&mut clean);
        }
        clean
    }
}

impl Launcher for Recorder {
    fn launch(&self, command: Command) -> Result<Child, junie_process::Error> {
        let kept = Arc::clone(&self.0);
        SystemLauncher.launch(command.on_stdout(move |chunk| {
            let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
            if kept.len() < MAX_TRANSCRIPT_BYTES {
                kept.extend_from_slice(chunk);
            }
        }))
    }
}
