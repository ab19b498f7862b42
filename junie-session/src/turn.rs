//! One run of Junie, from its start to the commit.

use std::sync::Arc;
use std::{fmt, vec};

use junie_env::Staged;
use junie_hooks::Gate;
use junie_process::Child;
use junie_protocol::{Decoder, Event, Failure, Mode, Outcome};
use tokio::sync::{OwnedMutexGuard, mpsc, watch};
use tokio::task::JoinHandle;

use crate::launch::{Launch, Setup, cut_short, off_thread};
use crate::pump::{Outbox, pump};
use crate::session::Memory;
use crate::store::store_failure;
use crate::{Continuation, Error};

/// A running turn. Dropping it cancels the turn, which then cleans up in the background.
#[must_use = "dropping a turn cancels it"]
pub struct Turn {
    pid: Option<u32>,
    mode: Mode,
    unread: vec::IntoIter<Event>,
    batches: mpsc::Receiver<Vec<Event>>,
    cancel: watch::Sender<()>,
    state: State,
}

enum State {
    Running(JoinHandle<Outcome>),
    Over(Outcome),
}

impl Turn {
    pub(crate) fn start(
        setup: Arc<Setup>,
        launch: Launch,
        memory: OwnedMutexGuard<Memory>,
        session: watch::Receiver<()>,
    ) -> Self {
        let Launch {
            command,
            decoder,
            gate,
            staged,
            opening,
        } = launch;
        let child = setup.settings.launcher.launch(command);
        let (reader, batches) = mpsc::channel(1);
        let (cancel, cancel_requests) = watch::channel(());
        let (pid, mode) = (child.as_ref().ok().map(Child::pid), setup.invocation.mode);

        let outbox = Outbox {
            events: Vec::new(),
            secrets: memory.secrets.clone(),
            reader,
        };
        let run = Run {
            setup,
            gate,
            staged,
            memory,
            outbox,
        };
        let task = tokio::spawn(run.until_over(child, decoder, either(cancel_requests, session)));
        Self {
            pid,
            mode,
            unread: opening.into_iter(),
            batches,
            cancel,
            state: State::Running(task),
        }
    }

    /// Junie's process id, unless it could not be started.
    pub fn pid(&self) -> Option<u32> {
        self.pid
    }

    /// Starts to stop Junie. The events still end with `stop` and `exit`.
    pub fn cancel(&self) {
        self.cancel.send_replace(());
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
            let outcome = task.await.unwrap_or_else(|_| failed(&cut_short()));
            let mut closing = outcome.closing_events();
            // To a host `stop` means "send the next message", which a terminal cannot take.
            closing.retain(|event| self.mode != Mode::Direct || *event != Event::Stop);
            (self.unread, self.state) = (closing.into_iter(), State::Over(outcome));
        }
    }

    /// Waits for the end, and skips any events that have not been read.
    pub async fn outcome(mut self) -> Outcome {
        while self.next_event().await.is_some() {}
        match self.state {
            State::Over(outcome) => outcome,
            State::Running(_) => failed(&cut_short()),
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

/// Ends when either is sent on or dropped.
async fn either(mut first: watch::Receiver<()>, mut second: watch::Receiver<()>) {
    tokio::select! {
        _ = first.changed() => {}
        _ = second.changed() => {}
    }
}

struct Run {
    setup: Arc<Setup>,
    gate: Option<Gate>,
    staged: Staged,
    memory: OwnedMutexGuard<Memory>,
    outbox: Outbox,
}

impl Run {
    async fn until_over(
        mut self,
        child: Result<Child, junie_process::Error>,
        decoder: Option<Decoder>,
        cancelled: impl Future<Output = ()>,
    ) -> Outcome {
        let outcome = match child {
            Ok(child) => {
                pump(
                    child,
                    decoder,
                    self.gate.as_mut(),
                    &mut self.outbox,
                    cancelled,
                )
                .await
            }
            Err(error) => failed(&Error::from(error).scrubbed(&self.outbox.secrets)),
        };
        let Self {
            setup,
            gate,
            staged,
            mut memory,
            mut outbox,
        } = self;

        let outcome = match (
            settle(&setup, staged, gate, &outcome, &mut outbox).await,
            outcome,
        ) {
            (Err(error), Outcome::Completed(_)) => failed(&error.scrubbed(&outbox.secrets)),
            (Err(error), first_cause) => {
                outbox.warn(error.code(), &error.to_string());
                first_cause
            }
            (Ok(()), outcome) => outcome,
        };
        if matches!(&outcome, Outcome::Completed(done) if done.id.is_some()) {
            memory.continuation = Continuation::Resume;
        }
        drop(memory);
        outbox.deliver().await;
        outcome
    }
}

/// Masks keys, ends the hooks, commits and unlocks, in that order.
async fn settle(
    setup: &Setup,
    mut staged: Staged,
    gate: Option<Gate>,
    outcome: &Outcome,
    outbox: &mut Outbox,
) -> Result<(), Error> {
    let (cleaned, _lock) = off_thread(move || (staged.clean_up(), staged)).await?;
    if let Some(gate) = gate {
        gate.close()
            .await
            .iter()
            .for_each(|notice| outbox.notice(notice));
    }
    cleaned?;
    if let Outcome::Completed(done) = outcome
        && let Some(id) = &done.id
    {
        setup
            .settings
            .store
            .commit(&setup.dir, id)
            .await
            .map_err(store_failure)?;
    }
    Ok(())
}

fn failed(error: &Error) -> Outcome {
    Outcome::Failed(Failure::new(error.code(), error.to_string()))
}
