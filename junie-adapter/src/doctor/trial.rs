//! A scratch project in which the live checks run their turns.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, future, io};

use junie_assets::Assets;
use junie_env::NetworkConfig;
use junie_hooks::{Decision, OnAsk, PolicyConfig};
use junie_install::Cli;
use junie_protocol::{DeniedCall, Event, Report};
use junie_sandbox::NetworkMode;
use junie_scrub::KnownSecrets;
use junie_session::sandbox::{SandboxConfig, SandboxMode};
use junie_session::{Config, Continuation, Error, Limits, Outcome, Session};
use tempfile::TempDir;
use tokio::sync::watch;

use super::watcher::{Call, Recorder, SlowPerson, Watcher};
use crate::signals::Interrupts;

const TURN_TIMEOUT: Duration = Duration::from_secs(300);
/// Time for a tool that was let through to start.
const HEAD_START: Duration = Duration::from_millis(500);

/// One turn to run.
pub(super) struct Errand {
    name: &'static str,
    prompt: String,
    pub(super) session: &'static str,
    pub(super) continuation: Continuation,
    pub(super) sandbox: SandboxMode,
    pub(super) assets: Assets,
    pub(super) model: Option<&'static str>,
    /// The verdict on each tool call.
    pub(super) decision: Decision,
    /// With this, a person is asked, and takes so long to say no.
    pub(super) denial_after: Option<Duration>,
    /// Why the first `Stop` is blocked.
    pub(super) objection: Option<String>,
    /// With this, the network is restricted.
    pub(super) network_watcher: Option<Arc<dyn junie_network::Watcher>>,
}

impl Errand {
    pub(super) fn new(name: &'static str, prompt: String) -> Self {
        Self {
            name,
            prompt,
            session: "doctor",
            continuation: Continuation::default(),
            sandbox: SandboxMode::Off,
            assets: Assets::default(),
            model: None,
            decision: Decision::Allow,
            denial_after: None,
            objection: None,
            network_watcher: None,
        }
    }
}

/// When a turn is cancelled.
pub(super) enum CancelPoint {
    Never,
    InATool,
    When(watch::Receiver<bool>),
}

impl CancelPoint {
    async fn reached(self, mut calls: watch::Receiver<Vec<Call>>) {
        match self {
            Self::Never => future::pending().await,
            Self::InATool => {
                drop(calls.wait_for(|calls| !calls.is_empty()).await);
                tokio::time::sleep(HEAD_START).await;
            }
            Self::When(mut condition) => drop(condition.wait_for(|holds| *holds).await),
        }
    }
}

/// What was seen of one turn.
pub(super) struct Observation {
    pub(super) outcome: Outcome,
    /// Those that reached the watcher.
    pub(super) calls: Vec<Call>,
    pub(super) denied: Vec<DeniedCall>,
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
    /// `project` is the user's, at which the config's relative paths start.
    pub(super) fn new(
        mut config: Config,
        cli: Cli,
        project: &Path,
        secrets: &'a KnownSecrets,
        interrupts: &'a mut Interrupts,
    ) -> Result<Self, Error> {
        // The user's own guards and review would change what the checks see.
        (config.policy, config.review) = (PolicyConfig::default(), false);
        (config.verify, config.output_schema) = (Vec::new(), None);
        config.permissions = Default::default();
        // One check is about what Junie itself does with `ask`.
        config.policy.on_ask = Some(OnAsk::Pass);
        config.fail_on.clear();
        config.limits = Limits::default();
        config.limits.turn_timeout = Some(TURN_TIMEOUT);
        for profile in &mut config.model_profiles {
            *profile = std::path::absolute(project.join(&profile)).map_err(scratch_failure)?;
        }
        if let Some(store) = &mut config.network.trust_store {
            *store = std::path::absolute(project.join(&store)).map_err(scratch_failure)?;
        }
        let scratch = TempDir::with_prefix("junie-scratch-").map_err(scratch_failure)?;
        fs::create_dir(scratch.path().join("project")).map_err(scratch_failure)?;
        let transcripts = TempDir::with_prefix("junie-doctor-")
            .map_err(scratch_failure)?
            .keep();
        Ok(Self {
            sandbox: config.sandbox.mode.unwrap_or_default(),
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

    /// `None` means that the user cancelled.
    pub(super) async fn turn(
        &mut self,
        errand: Errand,
        cancel_point: CancelPoint,
    ) -> Result<Option<Observation>, Error> {
        let (note_calls, calls) = watch::channel(Vec::new());
        let recorder = Recorder::default();
        let transcript = self.transcripts.join(format!("{}.jsonl", errand.name));
        let prompt = errand.prompt.clone();
        let session = self.session(errand, note_calls, recorder.clone())?;

        let (mut pid, mut denied) = (None, Vec::new());
        let outcome = match session.turn(prompt).await {
            Err(refusal) => Report::refused(refusal.code(), refusal.to_string()).into_outcome(),
            Ok(mut turn) => {
                let follow = async {
                    while let Some(event) = turn.next_event().await {
                        if let Event::Result(result) = event {
                            denied = result.denied;
                        }
                    }
                };
                let is_abandoned = tokio::select! {
                    () = follow => false,
                    () = cancel_point.reached(calls.clone()) => false,
                    () = self.interrupts.next() => true,
                };
                turn.cancel();
                pid = turn.pid();
                let outcome = turn.outcome().await;
                if is_abandoned {
                    return Ok(None);
                }
                outcome
            }
        };
        fs::write(&transcript, recorder.scrubbed(self.secrets)).map_err(scratch_failure)?;
        let calls = calls.borrow().clone();
        Ok(Some(Observation {
            outcome,
            calls,
            denied,
            pid,
            home: session.dir().home(),
            transcript,
        }))
    }

    fn session(
        &self,
        errand: Errand,
        calls: watch::Sender<Vec<Call>>,
        recorder: Recorder,
    ) -> Result<Session, Error> {
        let mut config = self.config.clone();
        // The user's own paths mean nothing in a scratch project.
        config.sandbox = SandboxConfig::with_mode(errand.sandbox);
        if errand.network_watcher.is_some() {
            config.sandbox.network = Some(NetworkMode::Restricted);
            config.sandbox.allow_hosts = self.config.sandbox.allow_hosts.clone();
        }
        if let Some(model) = errand.model {
            // A proxy could not reach this machine's loopback.
            (config.model, config.network) = (Some(model.to_owned()), NetworkConfig::default());
        }
        let mut builder = Session::builder(self.project())
            .name(errand.session.parse()?)
            .state_dir(self.folder().join("state"))
            .continuation(errand.continuation)
            .config(config)
            .assets(errand.assets)
            .cli(self.cli.clone())
            .hook_handler(Watcher {
                decision: errand.decision,
                objection: errand.objection,
                calls,
            })
            .launcher(recorder);
        if let Some(wait) = errand.denial_after {
            builder = builder.approver(SlowPerson::new(wait));
        }
        if let Some(watcher) = errand.network_watcher {
            builder = builder.network_watcher(watcher);
        }
        builder.build()
    }
}

pub(super) fn scratch_failure(cause: io::Error) -> Error {
    let message = format!(
        "cannot write in the temporary folder: {cause}; check its permissions and free space"
    );
    Error::new(junie_codes::STATE_IO, message)
}
