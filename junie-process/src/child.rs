//! The owner's handle on a running child.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use tokio::io::AsyncReadExt;
use tokio::process::ChildStdout;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::command::{Observer, Streams};
use crate::exit::Head;
use crate::ladder::Ladder;
use crate::platform::Tree;
use crate::supervisor::{CHUNK, DRAIN, SWEEP_PAUSE, Supervisor, after, until};
use crate::{Cause, Command, Exit, confinement};

/// The most that a pipe can hold. Anything more after the exit is not the child's own.
const MAX_PIPE_BYTES: usize = 1 << 20;

/// What a child does next. The list is closed: stderr is only ever captured.
pub enum Output {
    /// It wrote these bytes, at most 64 KiB.
    Stdout(Vec<u8>),
    /// It has gone, with all its descendants, and its stdout has been read.
    Exited(Exit),
}

/// All that a short command wrote, within the capture limit.
#[non_exhaustive]
pub struct Captured {
    /// The head of stdout, cut as [`Exit::stderr`] is.
    pub stdout: Vec<u8>,
    /// Whether there was more on stdout.
    pub stdout_is_cut: bool,
    /// How it ended.
    pub exit: Exit,
}

enum State {
    Running {
        supervisor: JoinHandle<Exit>,
        idle_deadline: Option<Instant>,
    },
    Draining {
        exit: Exit,
        deadline: Instant,
        bytes_left: usize,
    },
}

/// A running child. Dropping it kills the child and its descendants at once.
pub struct Child {
    pid: u32,
    tree: Arc<Tree>,
    stdout: Option<ChildStdout>,
    on_stdout: Option<Observer>,
    stop_requests: mpsc::Sender<Cause>,
    idle_timeout: Option<Duration>,
    state: State,
}

impl Child {
    pub(crate) fn spawn(command: Command) -> io::Result<Self> {
        let mut builder = confinement::command(&command.program, &command.confinements);
        builder.args(&command.args).env_clear().kill_on_drop(true);
        builder.envs(
            command
                .envs
                .iter()
                .map(|(name, value)| (name, value.as_str())),
        );
        if let Some(folder) = &command.folder {
            builder.current_dir(folder);
        }
        let (input, idle_timeout, shares_terminal) = match command.streams {
            Streams::Terminal => (Vec::new(), None, true),
            Streams::Piped { stdin } => {
                builder
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped())
                    .stderr(Stdio::piped());
                (stdin, command.idle_timeout, false)
            }
        };
        if command.stdout_to_stderr {
            builder.stdout(io::stderr());
        }

        let (mut process, tree) = Tree::spawn(&mut builder, shares_terminal)?;
        let (pid, stdout, tree) = (
            process.id().unwrap_or(0),
            process.stdout.take(),
            Arc::new(tree),
        );
        let (sender, stop_requests) = mpsc::channel(1);
        let supervisor = Supervisor {
            process,
            tree: Arc::clone(&tree),
            stop_requests,
            ladder: Ladder::Running {
                grace: command.grace,
            },
            deadline: after(command.timeout),
        };
        let supervisor = tokio::spawn(supervisor.run(input, command.capture_limit));
        let state = State::Running {
            supervisor,
            idle_deadline: None,
        };
        Ok(Self {
            pid,
            tree,
            stdout,
            on_stdout: command.on_stdout,
            stop_requests: sender,
            idle_timeout,
            state,
        })
    }

    /// The child's process id.
    pub fn pid(&self) -> u32 {
        self.pid
    }

    /// Starts to stop the child: SIGINT, the grace period, SIGTERM, 2 s, SIGKILL.
    ///
    /// It returns at once, and calling it again changes nothing.
    pub fn stop(&self) {
        // A full or closed queue means that the child is stopping or gone.
        let _ = self.stop_requests.try_send(Cause::Stopped);
    }

    /// Waits for stdout or the exit. Nothing is read in between, so a slow owner slows the child.
    ///
    /// It is cancel-safe, and repeats [`Output::Exited`] once it has given it.
    pub async fn next_output(&mut self) -> Output {
        let output = self.wait_for_output().await;
        if let (Output::Stdout(chunk), Some(observer)) = (&output, &self.on_stdout) {
            observer(chunk);
        }
        output
    }

    async fn wait_for_output(&mut self) -> Output {
        loop {
            match &mut self.state {
                State::Running {
                    supervisor,
                    idle_deadline,
                } => {
                    *idle_deadline = idle_deadline.or_else(|| after(self.idle_timeout));
                    tokio::select! {
                        biased;
                        exit = supervisor => {
                            let exit = exit.unwrap_or_else(|_| Exit::unknown(Cause::Stopped));
                            let deadline = Instant::now() + DRAIN;
                            self.state = State::Draining { exit, deadline, bytes_left: MAX_PIPE_BYTES };
                        }
                        Some(chunk) = read(&mut self.stdout) => {
                            *idle_deadline = None;
                            return Output::Stdout(chunk);
                        }
                        () = until(*idle_deadline) => {
                            let _ = self.stop_requests.try_send(Cause::IdleTimedOut);
                            (*idle_deadline, self.idle_timeout) = (None, None);
                        }
                    }
                }
                State::Draining {
                    exit,
                    deadline,
                    bytes_left,
                } => {
                    // What is already in the pipe is read however late the owner comes for it.
                    let chunk = tokio::time::timeout_at(*deadline, read(&mut self.stdout)).await;
                    match chunk {
                        Ok(Some(chunk)) if *bytes_left > 0 => {
                            *bytes_left = bytes_left.saturating_sub(chunk.len());
                            return Output::Stdout(chunk);
                        }
                        _ => {
                            self.stdout = None;
                            return Output::Exited(exit.clone());
                        }
                    }
                }
            }
        }
    }

    pub(crate) async fn capture(mut self, limit: usize) -> Captured {
        let mut head = Head::new(limit);
        loop {
            match self.next_output().await {
                Output::Stdout(chunk) => head.push(&chunk),
                Output::Exited(exit) => {
                    return Captured {
                        stdout_is_cut: head.is_cut,
                        stdout: head.into_bytes(),
                        exit,
                    };
                }
            }
        }
    }
}

async fn read(stdout: &mut Option<ChildStdout>) -> Option<Vec<u8>> {
    let mut chunk = Vec::with_capacity(CHUNK);
    let length = stdout.as_mut()?.read_buf(&mut chunk).await.ok()?;
    (length > 0).then_some(chunk)
}

impl Drop for Child {
    /// Blocks until they are dead, so that the owner can clean up after them.
    fn drop(&mut self) {
        let give_up = std::time::Instant::now() + DRAIN;
        while self.tree.kill_survivors() && std::time::Instant::now() < give_up {
            std::thread::sleep(SWEEP_PAUSE);
        }
        self.tree.release();
    }
}

// These three print no output of the child, which may hold secrets.

impl fmt::Debug for Child {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Child({})", self.pid)
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout(chunk) => write!(formatter, "Stdout({} bytes)", chunk.len()),
            Self::Exited(exit) => exit.fmt(formatter),
        }
    }
}

impl fmt::Debug for Captured {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "Captured({} bytes, {:?})",
            self.stdout.len(),
            self.exit
        )
    }
}
