//! What to run, and under which limits.

use std::ffi::OsString;
use std::fmt;
use std::io::PipeWriter;
use std::path::PathBuf;
use std::time::Duration;

use zeroize::Zeroizing;

use crate::confinement::Confinement;
use crate::control::Control;

pub(crate) type Observer = Box<dyn Fn(&[u8]) + Send + Sync>;

pub(crate) enum Streams {
    Piped { stdin: Vec<u8> },
    Terminal,
}

pub(crate) struct Limits {
    pub(crate) grace: Duration,
    pub(crate) timeout: Option<Duration>,
    pub(crate) idle_timeout: Option<Duration>,
}

/// A program with its arguments, environment and limits. The environment starts empty.
#[must_use]
pub struct Command {
    pub(crate) program: PathBuf,
    pub(crate) args: Vec<OsString>,
    pub(crate) shell_line: Option<String>,
    pub(crate) envs: Vec<(String, Zeroizing<String>)>,
    pub(crate) confinements: Vec<Confinement>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) streams: Streams,
    pub(crate) limits: Limits,
    pub(crate) control: Control,
    pub(crate) defers_sweep: bool,
    pub(crate) held_pipe: Option<PipeWriter>,
    pub(crate) capture_limit: usize,
    pub(crate) stdout_to_stderr: bool,
    pub(crate) stderr_to_stdout: bool,
    pub(crate) on_stdout: Option<Observer>,
}

impl Command {
    /// With empty stdin, no timeout, 5 s of grace and 64 KiB of capture.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            args: Vec::new(),
            shell_line: None,
            envs: Vec::new(),
            confinements: Vec::new(),
            folder: None,
            streams: Streams::Piped { stdin: Vec::new() },
            limits: Limits {
                grace: Duration::from_secs(5),
                timeout: None,
                idle_timeout: None,
            },
            control: Control::default(),
            defers_sweep: false,
            held_pipe: None,
            capture_limit: 64 * 1024,
            stdout_to_stderr: false,
            stderr_to_stdout: false,
            on_stdout: None,
        }
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Sets the last argument to a line for a shell, as after `sh -c` or `cmd /c`.
    ///
    /// `cmd` does not undo the usual escapes, so on Windows the line is only put in quotes. One
    /// with a line break fails to start there, since `cmd` would drop the rest.
    pub fn shell_line(mut self, line: impl Into<String>) -> Self {
        self.shell_line = Some(line.into());
        self
    }

    /// Adds variables.
    pub fn envs(
        mut self,
        envs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        let envs = envs.into_iter();
        self.envs
            .extend(envs.map(|(name, value)| (name.into(), Zeroizing::new(value.into()))));
        self
    }

    /// Sets the working folder.
    pub fn current_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Writes `bytes` to the child's stdin as it reads them, then closes it.
    pub fn stdin(mut self, bytes: Vec<u8>) -> Self {
        self.streams = Streams::Piped { stdin: bytes };
        self
    }

    /// Gives the child this process's stdin, stdout and stderr, and its place at the terminal.
    pub fn terminal(mut self) -> Self {
        self.streams = Streams::Terminal;
        self
    }

    /// Sends the child's stdout to this process's stderr, so that its own stdout stays its own.
    pub fn stdout_to_stderr(mut self) -> Self {
        self.stdout_to_stderr = true;
        self
    }

    /// Gives stderr the pipe of stdout, which keeps their order. It does not apply at a terminal.
    pub fn stderr_to_stdout(mut self) -> Self {
        self.stderr_to_stdout = true;
        self
    }

    /// How long a stopped child may take to save its work after SIGINT. Windows gives it none.
    pub fn grace(mut self, grace: Duration) -> Self {
        self.limits.grace = grace;
        self
    }

    /// Stops the child after this long.
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.limits.timeout = timeout.into();
        self
    }

    /// Stops the child when it has written nothing to stdout for this long. A child that is held
    /// back by 64 KiB of unread output is not silent. It does not apply at a terminal.
    pub fn idle_timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.limits.idle_timeout = timeout.into();
        self
    }

    /// Lets `control` pause the child and its timeouts.
    pub fn control(mut self, control: Control) -> Self {
        self.control = control;
        self
    }

    /// Leaves the descendants running when the child has gone, until the owner calls
    /// [`end_descendants`](crate::Child::end_descendants) or
    /// [`leave_descendants`](crate::Child::leave_descendants). A drop still kills them.
    pub fn defer_sweep(mut self) -> Self {
        self.defers_sweep = true;
        self
    }

    /// Keeps `pipe` open until the child and its descendants are dead or left, even if the owner
    /// is killed, so that another process can wait for that. The child does not get it.
    ///
    /// On Windows, which ends them together with the owner, it is closed at once.
    pub fn hold_until_gone(mut self, pipe: PipeWriter) -> Self {
        self.held_pipe = Some(pipe);
        self
    }

    /// How many bytes to keep of stderr, and of stdout in [`Command::output`].
    pub fn capture_limit(mut self, bytes: usize) -> Self {
        self.capture_limit = bytes;
        self
    }

    /// Shows `observer` each piece of stdout as the owner reads it, for instance to keep a log.
    pub fn on_stdout(mut self, observer: impl Fn(&[u8]) + Send + Sync + 'static) -> Self {
        self.on_stdout = Some(Box::new(observer));
        self
    }

    /// Runs `program args…` instead, with this command line as its last arguments.
    pub fn wrapped_in(
        mut self,
        program: impl Into<PathBuf>,
        args: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        let inner = std::mem::replace(&mut self.program, program.into());
        self.args
            .splice(..0, args.into_iter().map(Into::into).chain([inner.into()]));
        self
    }

    /// Confines the child, and any wrapper around it. Nothing takes a confinement off again,
    /// and a second one applies on top of the first.
    pub fn confined(mut self, confinement: Confinement) -> Self {
        self.confinements.push(confinement);
        self
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = formatter.debug_struct("Command");
        debug
            .field("program", &self.program)
            .finish_non_exhaustive()
    }
}
