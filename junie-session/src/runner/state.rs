//! What a running turn owns.

use std::sync::Arc;

use junie_checks::Checks;
use junie_hooks::Gate;
use junie_process::Child;
use junie_protocol::{Decoder, Event, Failure, Mode, Outcome, Problem, Report};
use junie_store::OpenTurn;
use tokio::sync::{OwnedMutexGuard, mpsc, watch};
use tokio::time::Instant;

use super::journal::Journal;
use crate::Error;
use crate::changes::Snapshots;
use crate::memory::Memory;
use crate::network::Restriction;
use crate::settings::Settings;

/// Fields drop in this order, so even a runtime that shuts down first kills Junie, then masks the
/// keys and frees the lock, and only then lets the session's next turn begin.
pub(crate) struct Runner {
    pub(super) junie: Result<Child, Error>,
    /// `None` in direct mode.
    pub(super) decoder: Option<Decoder>,
    /// `None` if nothing asks for hooks.
    pub(super) gate: Option<Gate>,
    /// It serves Junie's connections for as long as it is held.
    pub(super) _restriction: Option<Arc<Restriction>>,
    pub(super) checks: Arc<Checks>,
    pub(super) journal: Journal,
    pub(super) snapshots: Snapshots,
    pub(super) open_turn: OpenTurn,
    pub(super) memory: OwnedMutexGuard<Memory>,
    pub(super) settings: Arc<Settings>,
    pub(super) began: Began,
    /// Whether a cut would lose the conversation, because its id is not the stored one.
    pub(super) needs_recovery: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Began {
    pub(super) instant: Instant,
    /// As Junie stamps its steps: in milliseconds since the Unix epoch.
    pub(super) stamp: u64,
}

impl Runner {
    pub(crate) fn pid(&self) -> Option<u32> {
        self.junie.as_ref().ok().map(Child::pid)
    }

    pub(crate) fn mode(&self) -> Mode {
        self.settings.invocation.mode
    }
}

/// What the holder of a turn can ask of its runner.
pub(crate) enum Request {
    Cancel,
    Warn(Problem),
    Fail(Problem),
}

/// The runner's side of its link to the [`Turn`](crate::Turn).
pub(super) struct Host {
    pub(super) reader: mpsc::Sender<Vec<Event>>,
    pub(super) inbox: Inbox,
}

pub(super) struct Inbox {
    pub(super) requests: mpsc::UnboundedReceiver<Request>,
    /// It closes when the session is dropped.
    pub(super) session: watch::Receiver<()>,
    pub(super) is_cancelled: bool,
}

impl Inbox {
    /// Dropping the turn or the session is a cancel. After one, it never ends. It is cancel-safe.
    pub(super) async fn next(&mut self) -> Request {
        if self.is_cancelled {
            return std::future::pending().await;
        }
        let request = tokio::select! {
            request = self.requests.recv() => request.unwrap_or(Request::Cancel),
            _ = self.session.changed() => Request::Cancel,
        };
        self.is_cancelled = matches!(request, Request::Cancel);
        request
    }
}

/// A turn that is over. It waited for no reader, so some events may not have been sent.
pub(crate) struct Finished {
    pub(crate) unsent: Vec<Event>,
    pub(crate) report: Report,
}

impl Finished {
    /// For a runner that a panic or a shutdown has taken.
    pub(crate) fn interrupted() -> Self {
        Self {
            unsent: Vec::new(),
            report: failure(&Error::interrupted_task()),
        }
    }
}

pub(super) fn failure(error: &Error) -> Report {
    Report::new(Outcome::Failed(Failure::new(
        error.code(),
        error.to_string(),
    )))
}

/// File work would hold up every other session on the runtime.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|_| Error::interrupted_task())
}
