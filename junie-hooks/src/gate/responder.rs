//! Turns one payload into one answer, whatever a handler or a person does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use junie_policy::{Decision, Ruling, Source};
use junie_process::Control;
use junie_scrub::Scrub;
use serde_json::Value;
use tokio::sync::watch;

use crate::gate::events::{EventQueue, GateEvent, LaterEvent};
use crate::gate::redactor::Redactor;
use crate::gate::stop_check::StopCheck;
use crate::gate::tool_calls::{Label, ToolCalls, failure};
use crate::handler::contract::{HookHandler, within};
use crate::handler::input::{HookContext, HookEvent};
use crate::handler::output::HookOutput;
use crate::native::events::{Kind, tool_answer};
use crate::native::payload;
use crate::policy::sources::Policy;
use crate::relay::wire::{ExtraTime, LONGEST_WAIT};

const ENDING: &str = "the turn is ending";

pub(crate) struct Responder {
    pub(crate) policy: Arc<Policy>,
    pub(crate) context: HookContext,
    pub(crate) redactor: Redactor,
    pub(crate) tool_calls: ToolCalls,
    /// If not, a call that gets past the gate has got past no guard.
    pub(crate) guards_tool_calls: bool,
    pub(crate) stop_check: Option<Arc<dyn StopCheck>>,
    pub(crate) control: Control,
    pub(crate) events: Arc<EventQueue>,
    pub(crate) has_been_reached: AtomicBool,
    /// Whether the last call was the closing one, and Junie has not been sent back since.
    pub(crate) is_closing: AtomicBool,
    pub(crate) denies_all: watch::Sender<bool>,
    /// Each tool call that is being decided holds a receiver.
    pub(crate) undecided: watch::Sender<()>,
    /// Junie's own `SessionEnd`, kept until the gate closes so that it is delivered once.
    pub(crate) session_end: OnceLock<HookEvent>,
}

/// An answer for Junie. Keep it until the relay has hung up.
pub(crate) struct Reply<'r> {
    pub(crate) native: Value,
    /// Junie must have its denial before the owner is told to stop it.
    _fatal: Option<LaterEvent<'r>>,
}

impl Responder {
    /// Each hook costs Junie a process, so it gets only those that something listens to.
    pub(crate) fn needed_events(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(|kind| match kind {
            _ if self.policy.has_plugins() => true,
            // It proves that Junie runs its hooks at all.
            Kind::SessionStart => self.guards_tool_calls,
            Kind::PreToolUse => true,
            // It also shows that Junie has gone past a question that is still open.
            Kind::Stop => self.stop_check.is_some() || self.can_ask(),
            Kind::StopFailure | Kind::SessionEnd => false,
        })
    }

    pub(crate) fn can_ask(&self) -> bool {
        self.tool_calls.questions.approver.is_some()
    }

    pub(crate) fn extra_time(&self) -> ExtraTime {
        ExtraTime {
            for_tool_calls: self.tool_calls.extra_time(),
            for_checks: (self.stop_check.as_ref())
                .map(|check| check.longest_run().min(LONGEST_WAIT)),
        }
    }

    /// `payload` is `None` if it was too large to receive.
    pub(crate) async fn answer(&self, kind: Kind, payload: Option<Vec<u8>>) -> Reply<'_> {
        let mut fatal = None;
        let native = match payload::read(kind, payload) {
            Ok(HookEvent::PreToolUse {
                tool_name,
                tool_input,
            }) => {
                let label = Label::new(&tool_name, &tool_input, &self.redactor);
                self.is_closing.store(label.is_closing, Ordering::Relaxed);
                tool_answer(match self.tool_calls.count(&label) {
                    Some((denial, event)) => {
                        fatal = Some(self.events.push_later(event));
                        self.tool_calls.announce(&label, Some(denial))
                    }
                    None => self.answer_call(&tool_name, tool_input, &label).await,
                })
            }
            Err(cause) if kind == Kind::PreToolUse => tool_answer(
                self.tool_calls
                    .announce(&Label::unknown(), Some(failure(&cause))),
            ),
            Err(cause) => self.warn_of_failure(kind, &cause).to_native(kind.name()),
            Ok(event) => {
                let output = self
                    .answer_other(kind, event.scrubbed(&self.redactor))
                    .await;
                output.to_native(kind.name())
            }
        };
        // A denied closing call, or a blocked `Stop`, sends Junie back to work.
        if native["decision"] == "deny"
            || native["decision"] == "block"
            || native["continue"] == false
        {
            self.is_closing.store(false, Ordering::Relaxed);
        }
        Reply {
            native: self.redactor.scrub_strings(&native),
            _fatal: fatal,
        }
    }

    /// Junie has stopped waiting for a hook that it had no answer from.
    pub(crate) fn note_abandoned(&self, kind: Kind) {
        if kind != Kind::PreToolUse || *self.denies_all.borrow() {
            return;
        }
        self.note_tool_run();
        if self.guards_tool_calls {
            self.events.push(GateEvent::Fatal {
                code: junie_codes::GATE_BYPASSED,
                message: "Junie stopped waiting for the policy's verdict on a tool call, and may have run it; check the project, and run `junie-adapter doctor --live`".to_owned(),
            });
        }
    }

    /// Relays that cannot reach the gate deny their calls, and nobody else would hear of it.
    pub(crate) fn note_endpoint_lost(&self) {
        self.events.push(GateEvent::Fatal {
            code: junie_codes::GATE_UNAVAILABLE,
            message: "the socket for Junie's hooks was deleted during the turn, so every tool call after that was denied; find out what deleted it, and run the turn again".to_owned(),
        });
    }

    fn note_tool_run(&self) {
        if let Some(check) = &self.stop_check {
            check.note_tool_run();
        }
    }

    /// The relay has answered for a gate that was silent too long.
    pub(crate) fn note_relay_gave_up(&self, kind: Kind) {
        const CAUSE: &str = "the adapter did not answer in time";
        if kind == Kind::PreToolUse {
            self.tool_calls
                .announce(&Label::unknown(), Some(failure(CAUSE)));
        } else {
            self.warn_of_failure(kind, CAUSE);
        }
    }

    pub(crate) async fn end_session(&self, patience: Duration) {
        let event = self
            .session_end
            .get()
            .cloned()
            .unwrap_or(HookEvent::SessionEnd {
                reason: "other".to_owned(),
            });
        self.tell_policy(Kind::SessionEnd, event, patience).await;
    }

    async fn answer_call(&self, tool: &str, input: Value, label: &Label) -> Option<Ruling> {
        let _undecided = self.undecided.subscribe();
        let decided = if self.events.has_had_fatal() && !label.is_closing {
            None
        } else {
            self.unless_denying_all(self.tool_calls.decide(tool, input))
                .await
        };
        let Some(decided) = decided else {
            let denial = Ruling::new(Decision::Deny, ENDING, Source::Gate);
            return self.tool_calls.record(label, Some(denial));
        };
        let ruling = decided.unwrap_or_else(|cause| Some(failure(&cause)));
        if !label.is_closing
            && ruling
                .as_ref()
                .is_none_or(|it| it.decision != Decision::Deny)
        {
            self.note_tool_run();
        }
        self.tool_calls.announce(label, ruling)
    }

    async fn answer_other(&self, kind: Kind, event: HookEvent) -> HookOutput {
        match event {
            HookEvent::SessionEnd { .. } => {
                self.session_end.get_or_init(|| event);
                HookOutput::default()
            }
            HookEvent::Stop {
                ref last_assistant_message,
                ..
            } => {
                let stopping = self.answer_stop(last_assistant_message.as_deref(), event.clone());
                self.unless_denying_all(stopping).await.unwrap_or_default()
            }
            _ => self.tell_policy(kind, event, kind.handler_timeout()).await,
        }
    }

    /// A reason for more work may be a whole test log, so Junie gets it in full.
    async fn answer_stop(&self, answer: Option<&str>, event: HookEvent) -> HookOutput {
        // Junie has gone past a call. It may well exit before that call's relay notices.
        if self.undecided.receiver_count() > 0 {
            self.note_abandoned(Kind::PreToolUse);
        }
        let output = self
            .tell_policy(Kind::Stop, event, Kind::Stop.handler_timeout())
            .await;
        if output.tool_decision() == Some(Decision::Deny) {
            let effect = if output.ends_task {
                "ended the task"
            } else {
                "sent Junie back to work"
            };
            let reason = self
                .redactor
                .short(output.reason.as_deref().unwrap_or("no reason was given"));
            self.events.notify(
                junie_codes::STOP_BLOCKED,
                format!("the policy {effect}: {reason}"),
            );
            return output;
        }
        let Some(check) = self
            .stop_check
            .as_ref()
            .filter(|_| !self.events.has_had_fatal())
        else {
            return output;
        };
        let Some(objection) = check.objection(answer).await else {
            return output;
        };
        let headline = self.redactor.short(&objection.headline);
        self.events.notify(
            junie_codes::STOP_BLOCKED,
            format!("Junie was sent back to work: {headline}"),
        );
        HookOutput::deny(objection.for_junie)
    }

    async fn tell_policy(&self, kind: Kind, event: HookEvent, patience: Duration) -> HookOutput {
        let (policy, input) = (Arc::clone(&self.policy), self.context.input(event));
        within(patience, async move { policy.handle(&input).await })
            .await
            .unwrap_or_else(|cause| self.warn_of_failure(kind, &cause))
    }

    fn warn_of_failure(&self, kind: Kind, cause: &str) -> HookOutput {
        let message = format!(
            "the {} hook failed: {}",
            kind.name(),
            self.redactor.short(cause)
        );
        self.events.notify(junie_codes::HOOK_FAILED, message);
        HookOutput::default()
    }

    async fn unless_denying_all<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut denies_all = self.denies_all.subscribe();
        tokio::select! {
            biased;
            _ = denies_all.wait_for(|denies| *denies) => None,
            done = work => Some(done),
        }
    }
}
