//! Everything that is told of a turn passes through here: to the reader, the history and the result.

use std::future::pending;
use std::mem;
use std::sync::Arc;

use junie_hooks::{Decision, GateEvent, JudgedCall};
use junie_protocol::{Content, DeniedCall, Event, Init, Problem, Verdict};
use junie_scrub::Scrub;
use junie_store::Recorder;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::activity::{Activity, WORKING};
use crate::redactor::Redactor;
use crate::settings::Settings;

/// A turn must end even if nobody reads, so once this much output waits, more is only recorded.
/// That takes a Junie that is being stopped: until then, a slow reader holds it back.
const MAX_UNSENT_BYTES: usize = 4 << 20;
const MAX_DENIED_CALLS: usize = 1000;

pub(super) struct Journal {
    pub(super) unsent: Vec<Event>,
    pub(super) recorder: Recorder,
    pub(super) denied: Vec<DeniedCall>,
    /// The first warning that `failOn` names.
    pub(super) fatal_warning: Option<Problem>,
    /// Whether an id that is not the stored one has been kept.
    pub(super) is_recoverable: bool,
    pub(super) redactor: Redactor,
    /// About how much text `unsent` holds.
    unsent_bytes: usize,
    settings: Arc<Settings>,
    approvals: Vec<Value>,
    activity: Option<Activity>,
}

impl Journal {
    pub(super) fn open(
        settings: &Arc<Settings>,
        init: Init,
        recorder: Recorder,
        redactor: Redactor,
        approvals: Vec<Value>,
    ) -> Self {
        let mut journal = Self {
            unsent: Vec::new(),
            unsent_bytes: 0,
            recorder,
            denied: Vec::new(),
            fatal_warning: None,
            is_recoverable: false,
            redactor,
            settings: Arc::clone(settings),
            approvals,
            activity: settings.options.activity.then(|| Activity::new(&init.uuid)),
        };
        journal.add(vec![Event::Init(init)], 0);
        journal
    }

    /// Takes scrubbed events, which were made of about this many bytes.
    pub(super) fn add(&mut self, mut events: Vec<Event>, bytes: usize) {
        self.recorder.events(&events);
        for event in &events {
            match event {
                Event::Error(warning) if self.settings.config().fails_on(&warning.code) => {
                    self.fatal_warning.get_or_insert_with(|| warning.clone());
                }
                // Junie reports a step when its work is done.
                Event::Message(message) if matches!(message.content, Content::ToolResult(_)) => {
                    self.label(|| WORKING.to_owned())
                }
                _ => {}
            }
        }
        if !events.is_empty() && self.unsent_bytes < MAX_UNSENT_BYTES {
            self.unsent_bytes += bytes;
            self.unsent.append(&mut events);
        }
    }

    pub(super) fn warn(&mut self, mut warning: Problem) {
        warning.fatal = false;
        warning.message = self.redactor.scrub(&warning.message).into_owned();
        let bytes = warning.message.len();
        self.add(vec![Event::Error(warning)], bytes);
    }

    /// Gives back what must end the turn.
    pub(super) fn hear(&mut self, event: GateEvent) -> Option<Problem> {
        match event {
            GateEvent::Notice(notice) => self.warn(Problem::warning(notice.code, notice.message)),
            GateEvent::Judged(call) => self.judged(call),
            GateEvent::QuestionOpened { tool, summary, .. } => {
                self.label(|| format!("Waiting for an answer about {tool}: {summary}"))
            }
            GateEvent::Remember(answer) => {
                self.approvals.push(json!(answer));
                self.recorder.approvals(self.approvals.clone());
            }
            GateEvent::Fatal { code, message, .. } => return Some(Problem::fatal(code, message)),
            _ => {}
        }
        None
    }

    fn judged(&mut self, call: JudgedCall) {
        let JudgedCall {
            tool,
            summary,
            decision,
            reason,
            remedy,
        } = call;
        let reason = reason.unwrap_or_default();
        let verdict = vec![Event::Verdict(Verdict {
            tool: tool.clone(),
            summary: summary.clone(),
            decision: decision.to_string(),
            reason: reason.clone(),
        })];
        match self.settings.options.verdicts {
            true => self.add(verdict, summary.len() + reason.len()),
            false => self.recorder.events(&verdict),
        }
        if decision != Decision::Deny {
            return self.label(|| format!("Running {tool}: {summary}"));
        }
        self.label(|| WORKING.to_owned());
        if self.denied.len() < MAX_DENIED_CALLS {
            let mut denied = DeniedCall::new(tool, summary, reason);
            denied.remedy = remedy;
            self.denied.push(denied);
        }
    }

    /// Says what is going on, if the host wants to know.
    pub(super) fn label(&mut self, text: impl FnOnce() -> String) {
        if let Some(activity) = &mut self.activity {
            activity.set(text().trim_end_matches([':', ' ']).to_owned());
        }
    }

    pub(super) fn end_activity(&mut self) {
        self.unsent
            .extend(self.activity.take().map(|activity| activity.end()));
    }

    /// Hands the unsent events to the reader, or with none, makes the next sign of life.
    /// It is cancel-safe: the events leave only once there is room.
    pub(super) async fn tend(&mut self, reader: &mpsc::Sender<Vec<Event>>) {
        if !self.unsent.is_empty() {
            let room = reader.reserve().await;
            let events = mem::take(&mut self.unsent);
            self.unsent_bytes = 0;
            return room.map_or((), |room| room.send(events));
        }
        let Some(activity) = &mut self.activity else {
            return pending().await;
        };
        tokio::time::sleep_until(activity.due).await;
        self.unsent.push(activity.beat());
    }
}
