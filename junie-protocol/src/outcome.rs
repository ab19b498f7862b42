//! The one result of a turn.

use std::borrow::Cow;

use crate::events::{Change, Exit, Problem, Usage};
use crate::id::ConfirmedId;

/// What a shell reports for a program that SIGINT ended.
pub(crate) const INTERRUPTED: i32 = 130;

/// Why Junie's process is gone. The first reason counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It exited by itself with this status.
    Exited(i32),
    /// It died of this signal, which the caller did not send.
    Signalled(i32),
    /// The caller stopped it because a [`Directive`](crate::Directive) said so.
    Stopped,
    /// The caller stopped it because the user asked.
    Cancelled,
    /// The caller stopped it because the whole turn took too long.
    TimedOut,
    /// The caller stopped it because it was silent for too long.
    IdleTimedOut,
}

/// How a turn came out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// Junie finished the task.
    Completed(Completion),
    /// Something went wrong. The stored id stays as it was, unless the failure has an id.
    Failed(Failure),
    /// The user stopped it. The stored id stays as it was.
    Cancelled,
}

/// What a successful turn produced. All of it is empty in direct mode, where nothing is read.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Completion {
    /// The id to store for the next turn.
    pub id: Option<ConfirmedId>,
    /// Junie's answer.
    pub answer: String,
    /// The files that Junie says it changed.
    pub changes: Vec<Change>,
    /// One row for each model.
    pub usage: Vec<Usage>,
}

/// Why a turn failed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Failure {
    /// The first cause.
    pub problem: Problem,
    /// The status to report, which is never 0.
    pub exit: Exit,
    /// The id to store, if Junie's own turn was confirmed and only a later check failed.
    pub id: Option<ConfirmedId>,
    /// The answer, if Junie gave one all the same.
    pub answer: String,
    /// The files that Junie says it changed.
    pub changes: Vec<Change>,
    /// One row for each model, if Junie got as far as to report them.
    pub usage: Vec<Usage>,
}

impl Failure {
    /// A failure that Junie had no part in, such as a full disk.
    pub fn new(code: impl Into<Cow<'static, str>>, message: impl Into<String>) -> Self {
        let problem = Problem::fatal(code, message);
        Self::after(Completion::default(), problem, Exit::new(1))
    }

    /// A failure that keeps what Junie had produced by then.
    pub(crate) fn after(work: Completion, problem: Problem, exit: Exit) -> Self {
        Self {
            problem,
            exit,
            id: work.id,
            answer: work.answer,
            changes: work.changes,
            usage: work.usage,
        }
    }
}
