use std::sync::Arc;
use std::{error, fmt};

use junie_codes::Code;
use junie_protocol::{Problem, Report};
use junie_scrub::Scrub;

/// Why a session or a turn was refused. Junie has not run, and the stored id is as it was.
///
/// Two errors are equal if their codes and messages are.
#[derive(Clone, Debug)]
pub struct Error {
    code: &'static str,
    message: String,
    source: Option<Source>,
}

type Source = Arc<dyn error::Error + Send + Sync>;

impl Error {
    /// For a host's own refusals, so that one type carries them all.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            source: None,
        }
    }

    /// The same error, with `source` as its [`source`](error::Error::source).
    #[must_use]
    pub fn caused_by(self, source: impl Into<Box<dyn error::Error + Send + Sync>>) -> Self {
        Self {
            source: Some(source.into().into()),
            ..self
        }
    }

    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// The end of the turn that this error refused, with its result and its closing events.
    /// `secrets` are removed from the message.
    pub fn report(&self, secrets: &dyn Scrub) -> Report {
        Report::refused(self.code, secrets.scrub(&self.message))
    }

    pub(crate) fn invalid_config(message: impl Into<String>) -> Self {
        Self::new(junie_codes::CONFIG_INVALID, message)
    }

    pub(crate) fn interrupted_task() -> Self {
        Self::new(
            junie_codes::INTERNAL_ERROR,
            "a panic or a shutdown ended the turn; try again",
        )
    }

    /// A source cannot be edited, so one that holds a secret is dropped.
    pub(crate) fn scrubbed(self, secrets: &dyn Scrub) -> Self {
        let is_clean = |source: &Source| {
            let shown = format!("{source} {source:?}");
            secrets.scrub(&shown) == shown
        };
        Self {
            code: self.code,
            message: secrets.scrub(&self.message).into_owned(),
            source: self.source.filter(is_clean),
        }
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.code, &self.message) == (other.code, &other.message)
    }
}

impl Eq for Error {}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl error::Error for Error {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// A code that this release does not have can only come from a bug.
impl From<&Problem> for Error {
    fn from(problem: &Problem) -> Self {
        let code = Code::find(&problem.code).map_or(junie_codes::INTERNAL_ERROR, |code| code.name);
        Self::new(code, &problem.message)
    }
}

macro_rules! from_errors {
    ($($source:ty),+) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::new(error.code(), error.to_string()).caused_by(error)
            }
        }
    )+};
}

from_errors!(
    junie_args::Error,
    junie_checks::Error,
    junie_assets::Error,
    junie_config::Error,
    junie_env::Error,
    junie_env::files::FileError,
    junie_sandbox::Refusal,
    junie_share::Error,
    junie_store::Error,
    junie_undo::Error,
    junie_worktree::Error,
    junie_words::UnknownWord,
    junie_hooks::Error,
    junie_install::Error,
    junie_process::Error,
    junie_protocol::Error,
    junie_scrub::Error
);
