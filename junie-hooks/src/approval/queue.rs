//! The queue of questions for one person.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use junie_policy::{Decision, Ruling, Source};
use junie_process::Control;
use tokio::sync::{Mutex, MutexGuard, watch};
use tokio::time::timeout;

use crate::approval::question::{Answer, Approver, Question};
use crate::approval::remembered::{Remembered, Subject};
use crate::gate::events::{EventQueue, GateEvent};
use crate::gate::summary;
use crate::handler::contract::without_panic;

pub(crate) struct Questions {
    pub(crate) approver: Option<Arc<dyn Approver>>,
    pub(crate) timeout: Duration,
    pub(crate) answers: watch::Sender<Vec<Remembered>>,
    /// Held while a question is open. It is handed on in the order of arrival.
    pub(crate) open_question: Mutex<()>,
    pub(crate) control: Control,
    pub(crate) events: Arc<EventQueue>,
}

impl Questions {
    /// The longest that [`Questions::ask`] takes. `None` if there is nobody to ask.
    pub(crate) fn longest_wait(&self) -> Option<Duration> {
        self.approver
            .as_ref()
            .map(|_| self.longest_in_queue() + self.timeout)
    }

    pub(crate) fn has_answers(&self) -> bool {
        !self.answers.borrow().is_empty()
    }

    /// What an earlier answer for the session says.
    pub(crate) fn recall(&self, subject: &Subject) -> Option<Ruling> {
        Some(match subject.settled_by(&self.answers.borrow())? {
            true => allowed("a person allowed this for the session"),
            false => denied("a person denied this for the session; do not try it again"),
        })
    }

    /// Allows or denies. `None` if there is nobody to ask.
    pub(crate) async fn ask(&self, question: &Question, subject: &Subject) -> Option<Ruling> {
        let approver = self.approver.as_deref()?;
        let _clocks = self.control.pause_clocks();
        // A question that opened later could outlast Junie's own timeout, which lets the tool run.
        Some(
            match timeout(self.longest_in_queue(), self.queue(subject)).await {
                Ok(Ok(_turn)) => self.put(approver, question, subject).await,
                Ok(Err(earlier_answer)) => earlier_answer,
                Err(_) => unanswered(question),
            },
        )
    }

    /// Long enough to wait behind two questions that take all their time.
    fn longest_in_queue(&self) -> Duration {
        self.timeout * 2 + Duration::from_secs(1)
    }

    /// Waits for its turn, unless an answer for the session settles the call first.
    async fn queue(&self, subject: &Subject) -> Result<MutexGuard<'_, ()>, Ruling> {
        let mut new_answers = self.answers.subscribe();
        let mut open_question = pin!(self.open_question.lock());
        loop {
            if let Some(output) = self.recall(subject) {
                return Err(output);
            }
            tokio::select! {
                _ = new_answers.changed() => {}
                open_question = &mut open_question => return self.recall(subject).map_or(Ok(open_question), Err),
            }
        }
    }

    async fn put(&self, approver: &dyn Approver, question: &Question, subject: &Subject) -> Ruling {
        self.events.push(GateEvent::QuestionOpened {
            tool: summary::one_line(&question.tool_name),
            summary: summary::one_line(summary::telling_text(&question.tool_input)),
        });
        let _closing = self.events.push_later(GateEvent::QuestionClosed);
        let asking = without_panic(async { approver.approve(question).await });
        let answer = match timeout(self.timeout, asking).await {
            Ok(Some(Ok(answer))) => answer,
            Ok(Some(Err(error))) => {
                return denied(format!("a person could not be asked: {error}"));
            }
            Ok(None) => {
                return denied("a person could not be asked: the approver panicked");
            }
            Err(_) => return unanswered(question),
        };
        for remembered in subject.remember(&answer) {
            self.events.push(GateEvent::Remember(remembered.clone()));
            self.answers.send_modify(|answers| answers.push(remembered));
        }
        match answer {
            Answer::AllowOnce | Answer::AllowForSession | Answer::AllowKind => {
                allowed("a person allowed this")
            }
            Answer::DenyOnce | Answer::DenyForSession => {
                denied(format!("a person denied this ({})", question.reason))
            }
            Answer::DenyWithReason { reason, .. } => {
                denied(format!("a person denied this, and said: {reason}"))
            }
        }
    }
}

fn allowed(reason: &str) -> Ruling {
    Ruling::new(Decision::Allow, reason, Source::Person)
}

fn denied(reason: impl Into<String>) -> Ruling {
    Ruling::new(Decision::Deny, reason, Source::Person)
}

fn unanswered(question: &Question) -> Ruling {
    denied(format!(
        "nobody approved this within `limits.approvalTimeout` ({})",
        question.reason
    ))
}
