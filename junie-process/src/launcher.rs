//! From a command to a child.

use crate::child::{Captured, Child};
use crate::command::Command;
use crate::error::Error;

/// Starts children. Implement it to run each one through a wrapper, such as a sandbox.
pub trait Launcher: Send + Sync {
    /// Starts `command`. It must be called inside a tokio runtime.
    ///
    /// # Errors
    ///
    /// [`Error::Spawn`] if the child could not be started. Nothing is left running then.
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

impl Command {
    /// Runs the command to its end. Dropping the future kills it.
    ///
    /// # Errors
    ///
    /// [`Error::Spawn`] if it could not be started. A bad exit or a timeout is no error.
    pub async fn output(self) -> Result<Captured, Error> {
        let limit = self.capture_limit;
        Ok(SystemLauncher.launch(self)?.capture(limit).await)
    }
}
