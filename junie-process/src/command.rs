//! What to run, and under which limits.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use zeroize::Zeroizing;

use crate::{Captured, Child, Confinement, Error};

/// Starts children. Implement it to run each one through a wrapper, such as a sandbox.
pub trait Launcher: Send + Sync {
    /// Starts `command`. It must be called inside a tokio runtime.
    fn launch(&self, command: Command) -> Result<Child, Error>;
}

/// Starts a command as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemLauncher;

impl Launcher for SystemLauncher {
    fn launch(&self, command: Command) -> Result<Child, Error> {
        let program = command.program.clone();
        Child::spawn(command).map_err(|cause| Error::spawn(program, cause))
    }
}

pub(crate) type Observer = Box<dyn Fn(&[u8]) + Send + Sync>;

pub(crate) enum Streams {
    Piped { stdin: Vec<u8> },
    Terminal,
}

/// A program with its arguments, environment and limits. The environment starts empty.
#[must_use]
pub struct Command {
    pub(crate) program: PathBuf,
    pub(crate) args: Vec<OsString>,
    pub(crate) envs: Vec<(String, Zeroizing<String>)>,
    pub(crate) confinements: Vec<Confinement>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) streams: Streams,
    pub(crate) grace: Duration,
    pub(crate) timeout: Option<Duration>,
    pub(crate) idle_timeout: Option<Duration>,
    pub(crate) capture_limit: usize,
    pub(crate) stdout_to_stderr: bool,
    pub(crate) on_stdout: Option<Observer>,
}

impl Command {
    /// With empty stdin, no timeout, 5 s of grace and 64 KiB of capture.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            args: Vec::new(),
            envs: Vec::new(),
            confinements: Vec::new(),
            folder: None,
            streams: Streams::Piped { stdin: Vec::new() },
            grace: Duration::from_secs(5),
            timeout: None,
            idle_timeout: None,
            capture_limit: 64 * 1024,
            stdout_to_stderr: false,
            on_stdout: None,
        }
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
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

    /// How long a stopped child may take to save its work after SIGINT.
    pub fn grace(mut self, grace: Duration) -> Self {
        self.grace = grace;
        self
    }

    /// Stops the child after this long.
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.timeout = timeout.into();
        self
    }

    /// Stops the child when its owner has waited this long for stdout.
    pub fn idle_timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.idle_timeout = timeout.into();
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

    /// Runs the command to its end. Dropping the future kills it.
    pub async fn output(self) -> Result<Captured, Error> {
        let limit = self.capture_limit;
        Ok(SystemLauncher.launch(self)?.capture(limit).await)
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
