//! The host's handle on one run of Junie.

use std::{fmt, vec};

use junie_protocol::{Event, Mode, Outcome, Problem, Report, TurnResult};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;

use crate::runner::{Finished, Request, Runner};

/// A running turn. Dropping it cancels the turn, which then cleans up in the background.
#[must_use = "dropping a turn cancels it"]
pub struct Turn {
    pid: Option<u32>,
    mode: Mode,
    unread: vec::IntoIter<Event>,
    batches: mpsc::Receiver<Vec<Event>>,
    requests: mpsc::UnboundedSender<Request>,
    /// Never sent on: it closes when the runner has finished.
    running: watch::Receiver<()>,
    state: State,
}

enum State {
    Running(JoinHandle<Finished>),
    Over(Box<Report>),
}

impl Turn {
    pub(crate) fn start(runner: Runner, session: watch::Receiver<()>) -> Self {
        let (reader, batches) = mpsc::channel(1);
        let (requests, inbox) = mpsc::unbounded_channel();
        let (is_running, running) = watch::channel(());
        let (pid, mode) = (runner.pid(), runner.mode());
        let task = tokio::spawn(async move {
            let _is_running = is_running;
            runner.run(reader, inbox, session).await
        });
        Self {
            pid,
            mode,
            unread: Vec::new().into_iter(),
            batches,
            requests,
            running,
            state: State::Running(task),
        }
    }

    /// Junie's process id, unless it could not be started.
    pub fn pid(&self) -> Option<u32> {
        self.pid
    }

    /// Starts to stop Junie. The events still end with `result`, `stop` and `exit`.
    pub fn cancel(&self) {
        let _ = self.requests.send(Request::Cancel);
    }

    /// Adds a warning of the host's own to the events and the history, unless the turn is over.
    pub fn warn(&self, warning: Problem) {
        let _ = self.requests.send(Request::Warn(warning));
    }

    /// Stops Junie and fails the turn with an error of the host's own, unless the turn is over.
    /// Its message must hold no secret.
    pub fn fail(&self, problem: Problem) {
        let _ = self.requests.send(Request::Fail(problem));
    }

    /// Ends when Junie has gone and the keys are masked, whether or not the events are being read.
    pub fn over(&self) -> impl Future<Output = ()> + Send + use<> {
        let mut running = self.running.clone();
        async move { drop(running.changed().await) }
    }

    /// The next event, or `None` after `exit`. It is cancel-safe.
    pub async fn next_event(&mut self) -> Option<Event> {
        loop {
            if let Some(event) = self.unread.next() {
                return Some(event);
            }
            let State::Running(task) = &mut self.state else {
                return None;
            };
            if let Some(batch) = self.batches.recv().await {
                self.unread = batch.into_iter();
                continue;
            }
            let Finished { mut unsent, report } =
                task.await.unwrap_or_else(|_| Finished::interrupted());
            unsent.extend(report.closing_events(self.mode));
            (self.unread, self.state) = (unsent.into_iter(), State::Over(Box::new(report)));
        }
    }

    /// Waits for the end, and skips any events that have not been read.
    pub async fn outcome(self) -> Outcome {
        self.report().await.into_outcome()
    }

    /// Like [`outcome`](Self::outcome), but gives what the `result` event holds.
    pub async fn result(self) -> TurnResult {
        self.report().await.result()
    }

    async fn report(mut self) -> Report {
        while self.next_event().await.is_some() {}
        match self.state {
            State::Over(report) => *report,
            State::Running(_) => Finished::interrupted().report,
        }
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Turn")
            .field("pid", &self.pid)
            .finish_non_exhaustive()
    }
}
