//! Questions and denials about connections, which come from a network sandbox and not from a hook.
//! They share the gate's one queue of questions, its remembered answers and its events.

use std::fmt;
use std::sync::{Arc, Weak};

use junie_policy::Decision;
use junie_scrub::Scrub;
use serde_json::json;
use tokio::sync::watch;

use crate::approval::question::{Question, QuestionSource};
use crate::approval::remembered::Subject;
use crate::gate::events::{GateEvent, JudgedCall};
use crate::gate::responder::Responder;
use crate::gate::summary;

/// The tool's name under which a connection is asked about and reported.
const TOOL: &str = "Network";

/// Asks about connections and reports them, until its [`Gate`](crate::Gate) closes.
#[derive(Clone)]
pub struct Connections {
    responder: Weak<Responder>,
    /// It closes with the gate.
    gate: watch::Receiver<()>,
}

impl Connections {
    pub(crate) fn new(responder: &Arc<Responder>, gate: watch::Receiver<()>) -> Self {
        Self {
            responder: Arc::downgrade(responder),
            gate,
        }
    }

    /// Whether a person has allowed `host` for the session, or allows it now if `may_ask`.
    pub async fn allows(mut self, host: &str, may_ask: bool) -> bool {
        let Some(responder) = self.responder.upgrade() else {
            return false;
        };
        let questions = &responder.tool_calls.questions;
        let subject = Subject::host(host);
        let mut answer = questions.recall(&subject);
        if answer.is_none() && may_ask {
            let question = Question {
                tool_name: TOOL.to_owned(),
                tool_input: json!({ "host": responder.redactor.scrub(host) }),
                reason: "a command wants to connect to a host that is not in `sandbox.allowHosts`"
                    .to_owned(),
                source: QuestionSource::Network,
                subject_key: TOOL.to_owned(),
                list_entries: Vec::new(),
                kind: None,
            };
            let mut denies_all = responder.denies_all.subscribe();
            answer = tokio::select! {
                biased;
                _ = denies_all.wait_for(|denies| *denies) => None,
                _ = self.gate.changed() => None,
                answer = questions.ask(&question, &subject) => answer,
            };
        }
        answer.is_some_and(|ruling| ruling.decision == Decision::Allow)
    }

    /// Tells the gate's owner that `target` was closed, as a denied call and as the notice
    /// `junie_network_denied`.
    pub fn denied(&self, target: &str, reason: &str, remedy: Option<&str>) {
        let Some(responder) = self.responder.upgrade() else {
            return;
        };
        let line = |text| summary::one_line(&responder.redactor.scrub(text));
        let (target, remedy) = (line(target), remedy.map(line));
        let advice = remedy
            .as_ref()
            .map(|remedy| format!("; to allow it, use {remedy}"));
        let advice = advice.unwrap_or_default();
        let message = format!("blocked a connection to {target}: {reason}{advice}");
        responder.events.push(GateEvent::Judged(JudgedCall {
            tool: TOOL.to_owned(),
            summary: target,
            decision: Decision::Deny,
            reason: Some(reason.to_owned()),
            remedy,
        }));
        responder
            .events
            .notify(junie_codes::NETWORK_DENIED, message);
    }
}

impl fmt::Debug for Connections {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Connections")
            .finish_non_exhaustive()
    }
}
