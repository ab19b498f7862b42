//! The task that feeds, watches and ends a child, whether or not its owner is paying attention.

use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use crate::exit::Head;
use crate::ladder::Ladder;
use crate::platform::{self, Tree};
use crate::{Cause, Exit};

/// How long a pipe may stay open after the child has gone, and a killed process may linger.
pub(crate) const DRAIN: Duration = Duration::from_secs(2);
pub(crate) const SWEEP_PAUSE: Duration = Duration::from_millis(1);
pub(crate) const CHUNK: usize = 64 * 1024;

pub(crate) struct Supervisor {
    pub(crate) process: tokio::process::Child,
    pub(crate) tree: Arc<Tree>,
    pub(crate) stop_requests: mpsc::Receiver<Cause>,
    pub(crate) ladder: Ladder,
    pub(crate) deadline: Option<Instant>,
}

impl Supervisor {
    pub(crate) async fn run(mut self, input: Vec<u8>, capture_limit: usize) -> Exit {
        let (stdin, stderr) = (self.process.stdin.take(), self.process.stderr.take());
        let mut head = Head::new(capture_limit);
        let mut exit = {
            let pipes = async { tokio::join!(feed(stdin, input), capture(stderr, &mut head)) };
            let watch = self.watch();
            tokio::pin!(pipes, watch);
            tokio::select! {
                exit = &mut watch => {
                    let _ = timeout(DRAIN, pipes).await;
                    exit
                }
                _ = &mut pipes => watch.await,
            }
        };
        exit.stderr = head.into_bytes();
        exit
    }

    async fn watch(&mut self) -> Exit {
        let status = loop {
            let request = tokio::select! {
                status = self.process.wait() => break status.ok(),
                Some(cause) = self.stop_requests.recv() => Some(cause),
                () = until(self.deadline) => None,
            };
            // A child that has just exited was not stopped by this request.
            if let Ok(Some(status)) = self.process.try_wait() {
                break Some(status);
            }
            let rung = match request {
                Some(cause) => self.ladder.stop(cause),
                None => self.ladder.climb(),
            };
            if let Some(rung) = rung {
                self.tree.signal(rung.signal);
                self.deadline = after(rung.wait);
            }
        };

        let give_up = Instant::now() + DRAIN;
        while self.tree.kill_survivors() && Instant::now() < give_up {
            sleep(SWEEP_PAUSE).await;
        }
        self.tree.release();

        Exit {
            code: status.and_then(|status| status.code()),
            signal: status.and_then(platform::signal_of),
            ..Exit::unknown(self.ladder.cause())
        }
    }
}

/// A wait too long for the clock is no deadline.
pub(crate) fn after(wait: Option<Duration>) -> Option<Instant> {
    Instant::now().checked_add(wait?)
}

pub(crate) async fn until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => sleep_until(deadline).await,
        None => std::future::pending().await,
    }
}

async fn feed(stdin: Option<ChildStdin>, input: Vec<u8>) {
    if let Some(mut stdin) = stdin {
        // A child may end without reading. Its exit tells that story.
        let _ = stdin.write_all(&input).await;
        let _ = stdin.flush().await;
    }
}

async fn capture(stderr: Option<ChildStderr>, head: &mut Head) {
    let Some(mut stderr) = stderr else { return };
    let mut chunk = Vec::with_capacity(CHUNK);
    while let Ok(1..) = stderr.read_buf(&mut chunk).await {
        head.push(&chunk);
        chunk.clear();
    }
}
