//! The end of a turn: its outcome, what the caller adds to it, and the events that tell of both.

use std::borrow::Cow;
use std::time::Duration;

use serde_json::Value;

use crate::events::{Change, DeniedCall, Event, Exit, Problem, TurnResult, TurnStatus, Usage};
use crate::id::ConfirmedId;
use crate::outcome::{Completion, Failure, INTERRUPTED, Outcome};
use crate::words::Mode;

/// The exit status of a turn that was refused.
const REFUSED: i32 = 2;

/// Everything that is known at the end of a turn. Every ending gets its last events from here.
///
/// ```
/// use junie_protocol::{Event, Mode, Report, TurnStatus};
///
/// let report = Report::refused(junie_codes::PROMPT_EMPTY, "The prompt is empty.");
/// assert_eq!(report.result().status, TurnStatus::Refused);
/// let events = report.closing_events(Mode::Stream);
/// assert!(matches!(events[..], [Event::Error(_), Event::Result(_), Event::Stop, Event::Exit(_)]));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// How long the turn took. This crate has no clock, so the caller sets it.
    pub duration: Duration,
    /// The tool calls that the caller denied.
    pub denied: Vec<DeniedCall>,
    /// The JSON that the caller found in the answer.
    pub output: Option<Value>,
    outcome: Outcome,
    status: TurnStatus,
    /// What Junie had reported before a cancel, for which the outcome has no room.
    before_cancel: Completion,
}

impl Report {
    /// The report of a turn that came out so.
    pub fn new(outcome: Outcome) -> Self {
        let status = match outcome {
            Outcome::Completed(_) => TurnStatus::Completed,
            Outcome::Failed(_) => TurnStatus::Failed,
            Outcome::Cancelled => TurnStatus::Cancelled,
        };
        Self {
            duration: Duration::ZERO,
            denied: Vec::new(),
            output: None,
            outcome,
            status,
            before_cancel: Completion::default(),
        }
    }

    /// The report of a turn that never started. Its outcome is a failure with exit status 2.
    pub fn refused(code: &'static str, message: impl Into<String>) -> Self {
        let mut failure = Failure::new(code, message);
        failure.exit = Exit::new(REFUSED);
        Self {
            status: TurnStatus::Refused,
            ..Self::new(Outcome::Failed(failure))
        }
    }

    pub(crate) fn cancelled_after(work: Completion) -> Self {
        Self {
            before_cancel: work,
            ..Self::new(Outcome::Cancelled)
        }
    }

    /// Fails the turn with the caller's own error and exit status 1, however it had come out.
    ///
    /// The answer, the changes, the usage and a confirmed id are kept.
    pub fn fail(&mut self, code: impl Into<Cow<'static, str>>, message: impl Into<String>) {
        let work = self.completion();
        let problem = Problem::fatal(code, message);
        self.outcome = Outcome::Failed(Failure::after(work, problem, Exit::new(1)));
        self.status = TurnStatus::Failed;
    }

    /// Makes it a cancelled turn, which keeps its usage and has no id to store.
    pub fn cancel(&mut self) {
        self.before_cancel = self.completion();
        (self.outcome, self.status) = (Outcome::Cancelled, TurnStatus::Cancelled);
    }

    /// Replaces Junie's own list of changed files with what the caller has seen.
    pub fn set_changes(&mut self, changes: Vec<Change>) {
        match &mut self.outcome {
            Outcome::Completed(done) => done.changes = changes,
            Outcome::Failed(failure) => failure.changes = changes,
            Outcome::Cancelled => self.before_cancel.changes = changes,
        }
    }

    /// Takes the id out of a failure, because it must not or could not be stored.
    pub fn forget_id(&mut self) {
        if let Outcome::Failed(failure) = &mut self.outcome {
            failure.id = None;
        }
    }

    /// Adds a line of advice to the fatal error, if there is one.
    pub fn advise(&mut self, advice: &str) {
        if let Outcome::Failed(failure) = &mut self.outcome {
            failure.problem.message.extend(["\n", advice]);
        }
    }

    /// The kind of ending.
    pub fn status(&self) -> TurnStatus {
        self.status
    }

    /// How the turn came out.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// How the turn came out, without the rest.
    pub fn into_outcome(self) -> Outcome {
        self.outcome
    }

    /// The id to store. A turn has one if it completed, even if [`fail`](Self::fail) came after.
    pub fn confirmed_id(&self) -> Option<&ConfirmedId> {
        match &self.outcome {
            Outcome::Completed(done) => done.id.as_ref(),
            Outcome::Failed(failure) => failure.id.as_ref(),
            Outcome::Cancelled => None,
        }
    }

    /// What Junie reported for each model, however the turn came out.
    pub fn usage(&self) -> &[Usage] {
        self.work().2
    }

    /// The data of the `result` event.
    pub fn result(&self) -> TurnResult {
        let (answer, changes, usage) = self.work();
        let sum = |count: fn(&Usage) -> u64| usage.iter().map(count).fold(0, u64::saturating_add);
        let costs = usage.iter().filter_map(|row| row.cost_usd);
        TurnResult {
            status: self.status,
            code: self.problem().map(|problem| problem.code.to_string()),
            message: self.problem().map(|problem| problem.message.clone()),
            answer: answer.to_owned(),
            output: self.output.clone(),
            changes: changes.to_vec(),
            denied: self.denied.clone(),
            input_tokens: sum(|row| row.input_tokens),
            output_tokens: sum(|row| row.output_tokens),
            cache_read_input_tokens: sum(|row| row.cache_read_input_tokens),
            cache_creation_input_tokens: sum(|row| row.cache_creation_input_tokens),
            // JSON has no infinity.
            cost_usd: costs.reduce(|sum, cost| (sum + cost).min(f64::MAX)),
            duration_ms: self.duration.as_millis().try_into().unwrap_or(u64::MAX),
        }
    }

    /// The events that end the turn: the fatal error if there is one, `result`, `stop`, `exit`.
    ///
    /// Store the id and clean up first, because a host may quit or start a turn at `stop`.
    /// Direct mode has no `stop`: it means "send the next message", which a terminal cannot take.
    pub fn closing_events(&self, mode: Mode) -> Vec<Event> {
        let exit = match &self.outcome {
            Outcome::Completed(_) => Exit::new(0),
            Outcome::Failed(failure) => failure.exit.clone(),
            Outcome::Cancelled => Exit::new(INTERRUPTED),
        };
        let events = [
            self.problem().cloned().map(Event::Error),
            Some(Event::Result(self.result())),
            (mode != Mode::Direct).then_some(Event::Stop),
            Some(Event::Exit(exit)),
        ];
        events.into_iter().flatten().collect()
    }

    fn problem(&self) -> Option<&Problem> {
        match &self.outcome {
            Outcome::Failed(failure) => Some(&failure.problem),
            _ => None,
        }
    }

    fn completion(&self) -> Completion {
        let (answer, changes, usage) = self.work();
        Completion {
            id: self.confirmed_id().cloned(),
            answer: answer.to_owned(),
            changes: changes.to_vec(),
            usage: usage.to_vec(),
        }
    }

    fn work(&self) -> (&str, &[Change], &[Usage]) {
        let done = match &self.outcome {
            Outcome::Failed(failure) => return (&failure.answer, &failure.changes, &failure.usage),
            Outcome::Completed(done) => done,
            Outcome::Cancelled => &self.before_cancel,
        };
        (&done.answer, &done.changes, &done.usage)
    }
}
