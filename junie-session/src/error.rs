use junie_scrub::{KnownSecrets, Scrub};

/// Why a session or a turn was refused. Junie has not run, and the stored id is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: &'static str,
    message: String,
}

impl Error {
    /// For a host's own refusals, so that one type carries them all.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
        }
    }

    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        self.code
    }

    pub(crate) fn scrubbed(self, secrets: &KnownSecrets) -> Self {
        Self::new(self.code, secrets.scrub(&self.message))
    }
}

macro_rules! from_errors {
    ($($source:ty),+) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::new(error.code(), error.to_string())
            }
        }
    )+};
}

from_errors!(
    junie_args::Error,
    junie_env::Error,
    junie_hooks::Error,
    junie_install::Error,
    junie_process::Error,
    junie_protocol::Error,
    junie_scrub::Error
);
