//! Why a fence cannot be put up as asked.

use std::io;

/// A rule is invalid, or the rules cannot be enforced. Nothing weaker is offered in their place.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A host is not written as one. The message does not repeat it, since it may hold a password.
    #[error("{0}")]
    InvalidHost(&'static str),
    /// The proxy to chain to cannot be used.
    #[error("{0}")]
    InvalidUpstream(&'static str),
    /// This system has no means to enforce the rules.
    #[error("{0}")]
    Unsupported(&'static str),
    /// The system refused a socket or a thread.
    #[error("the proxy or its supervisor could not be started: {0}; try again")]
    Start(#[from] io::Error),
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidHost(_) => junie_codes::CONFIG_INVALID,
            _ => junie_codes::SANDBOX_UNAVAILABLE,
        }
    }
}
