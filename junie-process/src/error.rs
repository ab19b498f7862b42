use std::io;
use std::path::PathBuf;

/// A child could not be started.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused the program, its folder, or the guard that would outlive a crash.
    #[error("could not start {}: {cause}; check that it is an executable file and that the working folder exists", program.display())]
    Spawn {
        /// What was to run.
        program: PathBuf,
        /// What the system said.
        #[source]
        cause: io::Error,
    },
}

impl Error {
    /// For a [`Launcher`](crate::Launcher) of your own that cannot start `program`.
    pub fn spawn(program: impl Into<PathBuf>, cause: io::Error) -> Self {
        Self::Spawn {
            program: program.into(),
            cause,
        }
    }

    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Spawn { .. } => junie_codes::SPAWN_ERROR,
        }
    }
}
