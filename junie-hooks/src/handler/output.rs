//! What a handler answers.

use junie_policy::{Decision, Ruling, Source};
use serde::Deserialize;
use serde_json::Value;

use crate::error::Error;

/// Fields that show that an answer is meant for us, for One Works or for Junie.
const KNOWN_FIELDS: [&str; 8] = [
    "decision",
    "permissionDecision",
    "hookSpecificOutput",
    "hookEventName",
    "continue",
    "systemMessage",
    "suppressOutput",
    "additionalContext",
];
/// These only explain, so they do not make `{"permit": false, "reason": "no"}` understood.
const REASON_FIELDS: [&str; 3] = ["reason", "permissionDecisionReason", "stopReason"];

/// A handler's answer. The default has no opinion.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HookOutput {
    /// The verdict, if there is one.
    pub decision: Option<Decision>,
    /// On `Stop`, fail the task. On `PreToolUse` it is a denial.
    pub ends_task: bool,
    /// Why, for Junie's model and for the person watching.
    pub reason: Option<String>,
    /// On `SessionStart`, a message for Junie to show.
    pub system_message: Option<String>,
}

impl HookOutput {
    /// A verdict with its reason.
    pub fn decide(decision: Decision, reason: impl Into<String>) -> Self {
        Self {
            decision: Some(decision),
            reason: Some(reason.into()),
            ..Self::default()
        }
    }

    /// On `PreToolUse`, stops the tool. On `Stop`, sends Junie back to work.
    pub fn deny(reason: impl Into<String>) -> Self {
        Self::decide(Decision::Deny, reason)
    }

    /// On `Stop`, fails the task.
    pub fn end_task(reason: impl Into<String>) -> Self {
        Self {
            ends_task: true,
            ..Self::deny(reason)
        }
    }

    /// Reads One Works' normalized output, or Junie's own `decision` and `reason`.
    ///
    /// # Errors
    ///
    /// [`Error::OutputInvalid`] if it is no object, a field has a wrong value, or it has fields but
    /// none that is known, as `{"permit": false}`.
    pub fn from_json(json: &Value) -> Result<Self, Error> {
        let specific = &json["hookSpecificOutput"];
        if !is_understood(json) || !(specific.is_null() || is_understood(specific)) {
            return Err(Error::OutputInvalid);
        }
        let text = |value: &Value| {
            value
                .as_str()
                .filter(|text| !text.trim().is_empty())
                .map(str::to_owned)
        };
        let verdict = |decision: &Value, reason: &Value| {
            let decision =
                Option::<Decision>::deserialize(decision).map_err(|_| Error::OutputInvalid)?;
            Ok::<_, Error>(Self {
                decision,
                reason: decision.and(text(reason)),
                ..Self::default()
            })
        };
        let mut output = verdict(
            &specific["permissionDecision"],
            &specific["permissionDecisionReason"],
        )?
        .stricter(verdict(
            &json["permissionDecision"],
            &json["permissionDecisionReason"],
        )?)
        .stricter(verdict(&json["decision"], &json["reason"])?);

        let goes_on =
            Option::<bool>::deserialize(&json["continue"]).map_err(|_| Error::OutputInvalid)?;
        // A plugin that asks may also say `continue: false`, meaning "not until someone answers".
        if goes_on == Some(false) && output.decision != Some(Decision::Ask) {
            let own_reason = output
                .reason
                .filter(|_| output.decision == Some(Decision::Deny));
            let reason = own_reason.or(text(&json["stopReason"]));
            output = Self {
                reason,
                ..Self::end_task("")
            };
        }
        output.system_message = text(&json["systemMessage"]);
        Ok(output)
    }

    /// The stricter of two answers, and of equals the first.
    #[must_use]
    pub fn stricter(self, other: Self) -> Self {
        let system_message = self
            .system_message
            .clone()
            .or_else(|| other.system_message.clone());
        let winner = if other.strictness() > self.strictness() {
            other
        } else {
            self
        };
        Self {
            system_message,
            ..winner
        }
    }

    /// What this answer means for a tool call.
    pub(crate) fn tool_decision(&self) -> Option<Decision> {
        if self.ends_task {
            Some(Decision::Deny)
        } else {
            self.decision
        }
    }

    /// This answer as an opinion on a tool call.
    pub(crate) fn into_ruling(self, source: Source) -> Option<Ruling> {
        let decision = self.tool_decision()?;
        let usual = match decision {
            Decision::Allow => "",
            Decision::Ask => "the policy asks about this call",
            Decision::Deny => "the policy denies this call",
        };
        let reason = self.reason.unwrap_or_else(|| usual.to_owned());
        Some(Ruling::new(decision, reason, source))
    }

    fn strictness(&self) -> (bool, Option<Decision>) {
        (self.ends_task, self.decision)
    }
}

fn is_understood(json: &Value) -> bool {
    json.as_object().is_some_and(|fields| {
        KNOWN_FIELDS.iter().any(|name| fields.contains_key(*name))
            || fields
                .keys()
                .all(|name| REASON_FIELDS.contains(&name.as_str()))
    })
}
