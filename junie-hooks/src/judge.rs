//! Turns one payload into one answer, whatever the handler does.

use std::sync::{Arc, OnceLock};

use junie_scrub::{KnownSecrets, Scrub};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::native::Kind;
use crate::{Decision, Error, HookContext, HookEvent, HookHandler, HookOutput};

const MAX_REASON_BYTES: usize = 2048;

/// Something that the person watching should be told.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// `junie_tool_denied`, `junie_tool_ask`, `junie_stop_blocked` or `junie_hook_failed`.
    pub code: &'static str,
    /// What happened, and why.
    pub message: String,
}

pub(crate) struct Judge {
    pub(crate) handler: Arc<dyn HookHandler>,
    pub(crate) context: HookContext,
    pub(crate) secrets: KnownSecrets,
    pub(crate) notices: mpsc::UnboundedSender<Notice>,
    /// Junie's own `SessionEnd`, kept until the gate closes so that it is delivered once.
    pub(crate) session_end: OnceLock<HookEvent>,
}

impl Judge {
    /// `payload` is `None` if it was too large to read.
    pub(crate) async fn answer(&self, kind: Kind, payload: Option<&[u8]>) -> Value {
        let output = match self.read(kind, payload) {
            Ok(event) if kind == Kind::SessionEnd => {
                self.session_end.get_or_init(|| event);
                HookOutput::default()
            }
            Ok(event) => self.decide(kind, event).await,
            Err(cause) => self.announced(kind, "a tool", Err(cause)),
        };
        self.secrets.scrub_strings(&output.to_native(kind.name()))
    }

    pub(crate) async fn end_session(&self) {
        let unannounced = || HookEvent::SessionEnd {
            reason: "other".to_owned(),
        };
        self.decide(
            Kind::SessionEnd,
            self.session_end.get().cloned().unwrap_or_else(unannounced),
        )
        .await;
    }

    fn read(&self, kind: Kind, payload: Option<&[u8]>) -> Result<HookEvent, String> {
        let payload =
            String::from_utf8_lossy(payload.ok_or("Junie's hook payload is over 16 MiB")?);
        let json = serde_json::from_str(payload.trim_start_matches('\u{feff}'))
            .map_err(|_| Error::PayloadInvalid);
        let event = json.and_then(|json| {
            HookEvent::from_native(kind.name(), &self.secrets.scrub_strings(&json))
        });
        event.map_err(|error| error.to_string())
    }

    async fn decide(&self, kind: Kind, event: HookEvent) -> HookOutput {
        let tool = match &event {
            HookEvent::PreToolUse { tool_name, .. } => self.short(tool_name),
            _ => String::new(),
        };
        let (handler, input) = (Arc::clone(&self.handler), self.context.input(event));
        // Its own task contains a panic, and the set aborts that task when it is dropped.
        let mut task = JoinSet::new();
        task.spawn(async move { handler.handle(&input).await });
        let outcome = match tokio::time::timeout(kind.handler_timeout(), task.join_next()).await {
            Ok(Some(Ok(answer))) => answer.map_err(|error| error.to_string()),
            Ok(_) => Err("the handler panicked".to_owned()),
            Err(_) => Err(format!(
                "no answer came in {} s",
                kind.handler_timeout().as_secs()
            )),
        };
        self.announced(kind, &tool, outcome)
    }

    /// Settles what a failure means, and tells the person watching.
    fn announced(&self, kind: Kind, tool: &str, outcome: Result<HookOutput, String>) -> HookOutput {
        let mut output = match outcome {
            Ok(output) => output,
            Err(cause) if kind == Kind::PreToolUse => {
                HookOutput::deny(format!("the policy gate failed: {cause}"))
            }
            Err(cause) => {
                self.notify(
                    "junie_hook_failed",
                    format!("the {} hook failed: {}", kind.name(), self.short(&cause)),
                );
                HookOutput::default()
            }
        };
        let reason = self.short(output.reason.as_deref().unwrap_or("no reason was given"));
        match (kind, output.tool_decision()) {
            (Kind::PreToolUse, Some(Decision::Deny)) => self.notify("junie_tool_denied", format!("denied {tool}: {reason}")),
            (Kind::PreToolUse, Some(Decision::Ask)) => self.notify(
                "junie_tool_ask",
                format!("the policy asks about {tool}: {reason}; headless Junie may run it anyway, unless `policy.onAsk` is `deny`"),
            ),
            (Kind::Stop, Some(Decision::Deny)) => {
                let effect = if output.ends_task { "ended the task" } else { "sent Junie back to work" };
                self.notify("junie_stop_blocked", format!("the policy {effect}: {reason}"));
            }
            _ => {}
        }
        // A reason for more work may be a whole test log, which Junie needs in full.
        if kind == Kind::PreToolUse && output.reason.is_some() {
            output.reason = Some(reason);
        }
        output
    }

    fn notify(&self, code: &'static str, message: String) {
        let _ = self.notices.send(Notice { code, message });
    }

    /// Scrubbed first, since half a key would not be found.
    fn short(&self, text: &str) -> String {
        let text = self.secrets.scrub(text);
        text[..text.floor_char_boundary(MAX_REASON_BYTES)].to_owned()
    }
}
