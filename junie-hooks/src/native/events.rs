//! Junie's own side of a hook: its events, payloads and answers.

use std::time::Duration;

use junie_policy::{Decision, Ruling, Source};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Error;
use crate::handler::input::HookEvent;
use crate::handler::output::HookOutput;

/// `PermissionRequest` is left out: it would run policy twice for one tool call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    SessionStart,
    PreToolUse,
    Stop,
    StopFailure,
    SessionEnd,
}

impl Kind {
    pub(crate) const ALL: [Self; 5] = [
        Self::SessionStart,
        Self::PreToolUse,
        Self::Stop,
        Self::StopFailure,
        Self::SessionEnd,
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SessionStart => "SessionStart",
            Self::PreToolUse => "PreToolUse",
            Self::Stop => "Stop",
            Self::StopFailure => "StopFailure",
            Self::SessionEnd => "SessionEnd",
        }
    }

    /// After this Junie goes on without an answer. A person or a check gets time on top.
    pub(crate) fn junie_timeout(self) -> Duration {
        Duration::from_secs(match self {
            Self::Stop => 600,
            Self::StopFailure => 60,
            Self::SessionStart | Self::PreToolUse | Self::SessionEnd => 10,
        })
    }

    /// The relay gives up after this much silence, before Junie does, in case the adapter is frozen.
    pub(crate) fn relay_timeout(self) -> Duration {
        self.junie_timeout() - Duration::from_secs(1)
    }

    pub(crate) fn handler_timeout(self) -> Duration {
        self.junie_timeout() - Duration::from_secs(2)
    }
}

impl HookEvent {
    /// Reads the payload that Junie sent for the event called `name`.
    ///
    /// # Errors
    ///
    /// [`Error::PayloadInvalid`] if the event is unknown, the payload is another event's, a field
    /// has the wrong type, or a tool call names no tool.
    pub fn from_native(name: &str, payload: &Value) -> Result<Self, Error> {
        let kind = Kind::named(name)
            .filter(|_| payload.is_object())
            .ok_or(Error::PayloadInvalid)?;
        let optional = |field: &str| {
            Option::<String>::deserialize(&payload[field]).map_err(|_| Error::PayloadInvalid)
        };
        let text = |field: &str, default: &str| {
            Ok::<_, Error>(optional(field)?.unwrap_or_else(|| default.to_owned()))
        };
        if text("hook_event_name", name)? != name {
            return Err(Error::PayloadInvalid);
        }
        Ok(match kind {
            Kind::SessionStart => {
                let source = if payload["source"] == "resume" {
                    "resume"
                } else {
                    "startup"
                };
                Self::SessionStart {
                    source: source.to_owned(),
                }
            }
            Kind::PreToolUse => {
                // A rule for one tool would not see a call whose name has moved elsewhere.
                let name = optional("tool_name")?
                    .filter(|name| !name.trim().is_empty())
                    .ok_or(Error::PayloadInvalid)?;
                Self::tool_call(name, payload["tool_input"].clone())
            }
            Kind::Stop => Self::Stop {
                stop_hook_active: payload["stop_hook_active"] == true,
                last_assistant_message: optional("last_assistant_message")?,
            },
            Kind::StopFailure => Self::StopFailure {
                error: text("error", "unknown")?,
                error_details: text("error_details", "")?,
            },
            Kind::SessionEnd => Self::SessionEnd {
                reason: text("reason", "other")?,
            },
        })
    }
}

/// What Junie is told about a tool call.
pub(crate) fn tool_answer(ruling: Option<Ruling>) -> Value {
    match ruling {
        Some(ruling) if ruling.reason.is_empty() => json!({ "decision": ruling.decision }),
        Some(ruling) => json!({ "decision": ruling.decision, "reason": ruling.reason }),
        None => json!({}),
    }
}

impl HookOutput {
    /// What Junie is told after the event called `name`.
    pub fn to_native(&self, name: &str) -> Value {
        let reason_or = |default: &'static str| self.reason.as_deref().unwrap_or(default);
        match (
            Kind::named(name),
            self.tool_decision(),
            &self.system_message,
        ) {
            (Some(Kind::SessionStart), _, Some(message)) => json!({ "systemMessage": message }),
            (Some(Kind::PreToolUse), ..) => tool_answer(self.clone().into_ruling(Source::Handler)),
            (Some(Kind::Stop), ..) if self.ends_task => {
                json!({ "continue": false, "stopReason": reason_or("the policy ended the task") })
            }
            (Some(Kind::Stop), Some(Decision::Deny), _) => {
                json!({ "decision": "block", "reason": reason_or("the task is not finished") })
            }
            _ => json!({}),
        }
    }
}
