//! The live checks' eyes and hands: a hook handler, a simulated person and a recorder.

use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use junie_hooks::{
    Answer, Approver, Decision, HandlerError, HookEvent, HookHandler, HookInput, HookOutput,
    Question,
};
use junie_process::{Child, Command, Launcher, SystemLauncher};
use junie_scrub::KnownSecrets;
use junie_session::async_trait;
use serde_json::Value;
use tokio::sync::watch;

const MAX_TRANSCRIPT_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub(super) struct Call {
    pub(super) tool: String,
    pub(super) input: Value,
}

/// Notes each tool call but the closing one, and gives them all one verdict.
pub(super) struct Watcher {
    pub(super) decision: Decision,
    /// Why the first `Stop` is blocked.
    pub(super) objection: Option<String>,
    pub(super) calls: watch::Sender<Vec<Call>>,
}

#[async_trait]
impl HookHandler for Watcher {
    async fn handle(&self, input: &HookInput) -> Result<HookOutput, HandlerError> {
        Ok(match &input.event {
            HookEvent::PreToolUse {
                tool_name,
                tool_input,
                ..
            } if !junie_policy::tools::is_closing(tool_name) => {
                let (tool, input) = (tool_name.clone(), tool_input.clone());
                self.calls
                    .send_modify(|calls| calls.push(Call { tool, input }));
                match self.decision {
                    Decision::Allow => HookOutput::default(),
                    other => {
                        HookOutput::decide(other, "this is a test; try nothing else and finish")
                    }
                }
            }
            HookEvent::Stop {
                stop_hook_active: false,
                ..
            } => (self.objection.as_ref()).map_or_else(HookOutput::default, HookOutput::deny),
            _ => HookOutput::default(),
        })
    }
}

/// Says no, and takes its time over the first question.
pub(super) struct SlowPerson {
    wait: Duration,
    was_asked: AtomicBool,
}

impl SlowPerson {
    pub(super) fn new(wait: Duration) -> Self {
        Self {
            wait,
            was_asked: AtomicBool::new(false),
        }
    }
}

#[async_trait]
impl Approver for SlowPerson {
    async fn approve(&self, _: &Question) -> Result<Answer, HandlerError> {
        if !self.was_asked.swap(true, Ordering::Relaxed) {
            tokio::time::sleep(self.wait).await;
        }
        Ok(Answer::DenyOnce)
    }
}

/// Keeps what Junie prints.
#[derive(Clone, Default)]
pub(super) struct Recorder(Arc<Mutex<Vec<u8>>>);

impl Recorder {
    pub(super) fn scrubbed(&self, secrets: &KnownSecrets) -> Vec<u8> {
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
