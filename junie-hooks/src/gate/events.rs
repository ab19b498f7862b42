//! What the gate tells its owner.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use junie_policy::Decision;
use tokio::sync::Notify;

use crate::approval::remembered::Remembered;

const MAX_UNREAD_EVENTS: usize = 1024;

/// Something that the person watching should be told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// `junie_tool_denied`, `junie_tool_ask`, `junie_stop_blocked`, `junie_hook_failed`,
    /// `junie_network_denied` or `junie_notices_dropped`.
    pub code: &'static str,
    /// What happened, and why.
    pub message: String,
}

/// Something that happened at the gate. None holds a known key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GateEvent {
    /// A warning.
    Notice(Notice),
    /// A tool call has its final verdict. Junie's closing call is reported only if it is denied.
    Judged(JudgedCall),
    /// A person is being asked. Only one question is open at a time.
    QuestionOpened {
        /// The tool's name.
        tool: String,
        /// The call in one line.
        summary: String,
    },
    /// The open question was answered or withdrawn.
    QuestionClosed,
    /// An answer to keep for the session's later turns.
    Remember(Remembered),
    /// The turn must be stopped, and fail. The gate denies every further call but the closing one.
    Fatal {
        /// `junie_gate_bypassed`, `junie_gate_unavailable` or `junie_tool_limit`.
        code: &'static str,
        /// What happened, and what to do.
        message: String,
    },
}

/// A tool call and what Junie was told about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JudgedCall {
    /// The tool's name.
    pub tool: String,
    /// Its command, file or pattern, in one line of about 200 characters at most.
    pub summary: String,
    /// `Allow` also when nothing had an opinion, and `Ask` only when Junie was told so.
    pub decision: Decision,
    /// Why, if anything had an opinion.
    pub reason: Option<String>,
    /// For a denied call, the flag or the rule that would let it run.
    pub remedy: Option<String>,
}

/// Holds a bounded number of unread events, so that the gate never waits for its owner.
#[derive(Default)]
pub(crate) struct EventQueue {
    unread: Mutex<Unread>,
    has_more: Notify,
}

#[derive(Default)]
struct Unread {
    events: VecDeque<GateEvent>,
    dropped: u64,
    fatal_codes: Vec<&'static str>,
}

/// Pushes its event when it is dropped, so also when its task is cancelled.
pub(crate) struct LaterEvent<'q>(&'q EventQueue, Option<GateEvent>);

impl EventQueue {
    pub(crate) fn push(&self, event: GateEvent) {
        let mut unread = self.unread();
        if let GateEvent::Fatal { code, .. } = event {
            if unread.fatal_codes.contains(&code) {
                return;
            }
            unread.fatal_codes.push(code);
        }
        unread.events.push_back(event);
        if unread.events.len() > MAX_UNREAD_EVENTS {
            let least = (0..unread.events.len()).min_by_key(|at| worth(&unread.events[*at]));
            unread.events.remove(least.unwrap_or_default());
            unread.dropped += 1;
        }
        self.has_more.notify_one();
    }

    pub(crate) fn push_later(&self, event: GateEvent) -> LaterEvent<'_> {
        LaterEvent(self, Some(event))
    }

    pub(crate) fn notify(&self, code: &'static str, message: String) {
        self.push(GateEvent::Notice(Notice { code, message }));
    }

    pub(crate) fn has_had_fatal(&self) -> bool {
        !self.unread().fatal_codes.is_empty()
    }

    pub(crate) fn pop(&self) -> Option<GateEvent> {
        let mut unread = self.unread();
        match std::mem::take(&mut unread.dropped) {
            0 => unread.events.pop_front(),
            count => Some(GateEvent::Notice(Notice {
                code: junie_codes::NOTICES_DROPPED,
                message: format!(
                    "{count} messages about the policy's decisions were dropped because they were not read in time; the decisions were still enforced"
                ),
            })),
        }
    }

    /// It is cancel-safe.
    pub(crate) async fn next(&self) -> GateEvent {
        loop {
            match self.pop() {
                Some(event) => return event,
                None => self.has_more.notified().await,
            }
        }
    }

    fn unread(&self) -> MutexGuard<'_, Unread> {
        self.unread.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A full queue drops the oldest event of the least worth. Fatal ones are too few to fill it.
fn worth(event: &GateEvent) -> u8 {
    match event {
        GateEvent::Judged(call) if call.decision == Decision::Allow => 0,
        GateEvent::Remember(_) => 2,
        GateEvent::Fatal { .. } => 3,
        _ => 1,
    }
}

impl Drop for LaterEvent<'_> {
    fn drop(&mut self) {
        if let Some(event) = self.1.take() {
            self.0.push(event);
        }
    }
}
