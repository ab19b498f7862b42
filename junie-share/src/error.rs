use junie_env::files::FileError;

/// Why the toolchains could not be set up. What is wrong on the user's side is only a warning.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The session's home cannot be written.
    #[error(transparent)]
    Io(#[from] FileError),
    /// The user's own home is unknown.
    #[error(transparent)]
    Home(#[from] junie_env::Error),
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io(error) => error.code(),
            Self::Home(error) => error.code(),
        }
    }
}
