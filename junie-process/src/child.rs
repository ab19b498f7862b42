//! The owner's handle on a running child.

use std::process::Stdio;
use std::sync::Arc;
use std::{fmt, io};

use tokio::sync::{mpsc, watch};

use crate::command::{Command, Observer, Streams};
use crate::exit::{Cause, Exit, Head};
use crate::pipes::{self, Chunk, Queue};
use crate::platform::Tree;
use crate::supervisor::{Phase, Supervisor};
use crate::{confinement, sweep};

/// What a child does next. The list is closed: stderr is only ever captured.
pub enum Output {
    /// It wrote these bytes, at most 64 KiB.
    Stdout(Vec<u8>),
    /// It has gone, as [`Child::gone`] says, and its stdout has been read.
    Exited(Exit),
}

/// All that a short command wrote, within the capture limit.
pub struct Captured {
    /// The head of stdout, cut as [`Exit::stderr`] is.
    pub stdout: Vec<u8>,
    /// Whether there was more on stdout.
    pub stdout_is_cut: bool,
    /// How it ended.
    pub exit: Exit,
}

/// A running child. Dropping it kills the child and its descendants at once.
pub struct Child {
    pid: u32,
    tree: Arc<Tree>,
    stdout: mpsc::UnboundedReceiver<Chunk>,
    on_stdout: Option<Observer>,
    stop_sender: mpsc::Sender<Cause>,
    phase: watch::Receiver<Phase>,
}

impl Child {
    pub(crate) fn spawn(command: Command) -> io::Result<Self> {
        let mut builder = confinement::command(&command.program, &command.confinements);
        builder.args(&command.args).env_clear().kill_on_drop(true);
        if let Some(line) = &command.shell_line {
            add_shell_line(&mut builder, line)?;
        }
        builder.envs(
            command
                .envs
                .iter()
                .map(|(name, value)| (name, value.as_str())),
        );
        if let Some(folder) = &command.folder {
            builder.current_dir(folder);
        }
        let mut limits = command.limits;
        let (input, shares_terminal) = match command.streams {
            Streams::Terminal => {
                limits.idle_timeout = None;
                (Vec::new(), true)
            }
            Streams::Piped { stdin } => {
                builder
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped())
                    .stderr(Stdio::piped());
                (stdin, false)
            }
        };
        let joined_output = (command.stderr_to_stdout && !shares_terminal)
            .then(|| pipes::join_outputs(&mut builder))
            .transpose()?;
        if command.stdout_to_stderr {
            builder.stdout(io::stderr());
        }

        let (mut process, tree) = Tree::spawn(&mut builder, shares_terminal, command.held_pipe)?;
        process.stdout = joined_output.or(process.stdout);
        let (pid, tree) = (process.id().unwrap_or(0), Arc::new(tree));
        command.control.govern(&tree);
        let (stop_sender, stop_requests) = mpsc::channel(1);
        let (phase_sender, phase) = watch::channel(Phase::Running);
        let (queue, stdout) = Queue::new();
        let supervisor = Supervisor {
            process,
            tree: Arc::clone(&tree),
            limits,
            control: command.control,
            defers_sweep: command.defers_sweep,
            stop_sender: stop_sender.clone(),
            stop_requests,
            phase: phase_sender,
        };
        tokio::spawn(supervisor.run(input, queue, command.capture_limit));
        Ok(Self {
            pid,
            tree,
            stdout,
            on_stdout: command.on_stdout,
            stop_sender,
            phase,
        })
    }

    /// The child's process id.
    pub fn pid(&self) -> u32 {
        self.pid
    }

    /// Starts to stop the child: SIGINT, the grace period, SIGTERM, 2 s, SIGKILL. Windows ends it and
    /// its descendants at once.
    ///
    /// It returns at once, and calling it again changes nothing.
    pub fn stop(&self) {
        // A full or closed queue means that the child is stopping or gone.
        let _ = self.stop_sender.try_send(Cause::Stopped);
    }

    /// Waits for stdout or the exit. At most 128 KiB are read ahead while the child runs, so a
    /// slow owner slows the child.
    ///
    /// It is cancel-safe, and repeats [`Output::Exited`] once it has given it.
    pub async fn next_output(&mut self) -> Output {
        let Some(chunk) = self.stdout.recv().await else {
            return Output::Exited(self.gone().await);
        };
        if let Some(observer) = &self.on_stdout {
            observer(&chunk.bytes);
        }
        Output::Stdout(chunk.bytes)
    }

    /// Ends as soon as the child is being stopped, by a call or a timeout, or has gone.
    ///
    /// The future borrows nothing, and needs nobody to read stdout.
    pub fn stopping(&self) -> impl Future<Output = Cause> + Send + use<> {
        let mut phase = self.phase.clone();
        async move {
            let _ = phase
                .wait_for(|phase| !matches!(phase, Phase::Running))
                .await;
            match &*phase.borrow() {
                Phase::Stopping(cause) | Phase::Gone(Exit { cause, .. }) => *cause,
                // The runtime is shutting down, which kills the child.
                Phase::Running => Cause::Stopped,
            }
        }
    }

    /// Ends when the child has gone, and its descendants too unless their sweep is deferred.
    ///
    /// The future borrows nothing, and needs nobody to read stdout. What is unread by then,
    /// about 1 MiB at most, still comes from [`Child::next_output`], without a wait.
    pub fn gone(&self) -> impl Future<Output = Exit> + Send + use<> {
        let mut phase = self.phase.clone();
        async move {
            let last = phase.wait_for(|phase| matches!(phase, Phase::Gone(_)));
            match last.await.as_deref() {
                Ok(Phase::Gone(exit)) => exit.clone(),
                _ => Exit::unknown(Cause::Stopped),
            }
        }
    }

    /// Waits until the child has gone, then ends its descendants: SIGTERM, 1.5 s, SIGKILL.
    ///
    /// It returns their names, as in [`Exit::ended`], whether or not the sweep was deferred.
    pub async fn end_descendants(&self) -> Vec<String> {
        let mut names = self.gone().await.ended;
        names.extend(sweep::end(&self.tree).await);
        names
    }

    /// Lets the descendants run on for good, and returns their names. Any that still have the
    /// child's stdout or stderr find that pipe closed.
    ///
    /// It does nothing before the child has gone, or without [`Command::defer_sweep`].
    pub fn leave_descendants(&self) -> Vec<String> {
        if !matches!(*self.phase.borrow(), Phase::Gone(_)) {
            return Vec::new();
        }
        let names = self.tree.survivors();
        self.tree.leave();
        names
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

#[cfg(unix)]
fn add_shell_line(builder: &mut tokio::process::Command, line: &str) -> io::Result<()> {
    builder.arg(line);
    Ok(())
}

#[cfg(windows)]
fn add_shell_line(builder: &mut tokio::process::Command, line: &str) -> io::Result<()> {
    let line = line.trim();
    if line.contains(['\r', '\n']) {
        let advice = "it runs one line only; join the lines with `&&`";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, advice));
    }
    builder.raw_arg(format!("\"{line}\""));
    Ok(())
}

impl Drop for Child {
    /// Blocks until they are dead, so that the owner can clean up after them.
    fn drop(&mut self) {
        sweep::kill(&self.tree);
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
