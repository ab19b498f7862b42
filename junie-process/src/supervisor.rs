//! The task that feeds, watches and ends a child, whether or not its owner is paying attention.

use std::future::pending;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, timeout};

use crate::command::Limits;
use crate::control::Control;
use crate::escalation::Escalation;
use crate::exit::{Cause, Exit, Head};
use crate::pipes::{self, Queue, Silence};
use crate::platform::{self, Tree};
use crate::sweep;

/// How long a pipe may stay open after the child has gone. What the child wrote is there to be
/// read by then, except on Windows, where a read takes a turn on another thread.
const DRAIN: Duration = Duration::from_millis(if cfg!(windows) { 2000 } else { 250 });

/// How far a child has come, for all who wait on it.
#[derive(Clone)]
pub(crate) enum Phase {
    Running,
    Stopping(Cause),
    Gone(Exit),
}

pub(crate) struct Supervisor {
    pub(crate) process: tokio::process::Child,
    pub(crate) tree: Arc<Tree>,
    pub(crate) limits: Limits,
    pub(crate) control: Control,
    pub(crate) defers_sweep: bool,
    pub(crate) stop_sender: mpsc::Sender<Cause>,
    pub(crate) stop_requests: mpsc::Receiver<Cause>,
    pub(crate) phase: watch::Sender<Phase>,
}

impl Supervisor {
    pub(crate) async fn run(mut self, input: Vec<u8>, queue: Queue, capture_limit: usize) {
        let process = &mut self.process;
        let (stdin, stdout) = (process.stdin.take(), process.stdout.take());
        let stderr = process.stderr.take();
        let (control, stop_sender) = (self.control.clone(), self.stop_sender.clone());
        let silence = Silence {
            clock: &control.idle_clock,
            limit: self.limits.idle_timeout,
            // A full queue means that the child is stopping.
            on_timeout: &|| _ = stop_sender.try_send(Cause::IdleTimedOut),
        };

        let mut head = Head::new(capture_limit);
        let mut exit = {
            let pipes = async {
                tokio::join!(
                    pipes::feed(stdin, input),
                    queue.fill(stdout, &silence),
                    pipes::capture(stderr, &mut head)
                )
            };
            let watch = self.watch();
            tokio::pin!(pipes, watch);
            tokio::select! {
                exit = &mut watch => {
                    queue.make_room_for_the_rest();
                    let _ = timeout(DRAIN, pipes).await;
                    exit
                }
                _ = &mut pipes => silence.during(watch).await,
            }
        };
        exit.stderr = head.into_bytes();
        self.phase.send_replace(Phase::Gone(exit));
    }

    async fn watch(&mut self) -> Exit {
        let mut escalation = Escalation::Running {
            grace: self.limits.grace,
        };
        let status = self.wait(&mut escalation).await;
        let mut exit = Exit::unknown(escalation.cause());
        exit.code = status.and_then(|status| status.code());
        exit.signal = status.and_then(platform::signal_of);
        if !self.defers_sweep {
            exit.ended = sweep::end(&self.tree).await;
        }
        exit
    }

    /// Waits for the child itself, and signals it as often as a stop needs.
    async fn wait(&mut self, escalation: &mut Escalation) -> Option<ExitStatus> {
        let timeout = self.control.clock.after(self.limits.timeout);
        let next_step = after(None);
        tokio::pin!(timeout, next_step);
        loop {
            let is_running = escalation.cause() == Cause::Itself;
            let request = tokio::select! {
                status = self.process.wait() => return status.ok(),
                Some(cause) = self.stop_requests.recv() => Some(cause),
                () = &mut timeout, if is_running => Some(Cause::TimedOut),
                () = &mut next_step => None,
            };
            // A child that has just exited was not stopped by this request.
            if let Ok(Some(status)) = self.process.try_wait() {
                return Some(status);
            }
            let step = match request {
                Some(cause) => escalation.stop(cause),
                None => escalation.escalate(),
            };
            if let Some(step) = step {
                self.tree.signal(step.signal);
                self.phase.send_replace(Phase::Stopping(escalation.cause()));
                next_step.set(after(step.wait));
            }
        }
    }
}

async fn after(wait: Option<Duration>) {
    match wait {
        Some(wait) => sleep(wait).await,
        None => pending().await,
    }
}
