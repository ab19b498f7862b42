//! Why a child cannot be confined as asked.

use std::io;
use std::path::{Path, PathBuf};

/// A profile cannot be enforced in full. Nothing weaker is ever offered in its place.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// This system has no means to enforce a profile.
    #[error("{reason}")]
    Unsupported {
        /// What is missing, and where to get it.
        reason: String,
        /// What the system said.
        source: Option<Box<dyn std::error::Error + Send + Sync>>,
    },
    /// What can be written can be moved and replaced, so nothing in it can be hidden.
    #[error("{} cannot be hidden, because it is within {}, which is writable", hidden.display(), writable.display())]
    HiddenInWritable {
        /// What was to be hidden.
        hidden: PathBuf,
        /// The writable folder around it.
        writable: PathBuf,
    },
    /// A path would open something by way of a link that a confined child could have made.
    #[error("{} is a link that a confined program could have made, and following it would open {}; remove the link, or name its target instead", link.display(), target.display())]
    UntrustedLink {
        /// Where the link is.
        link: PathBuf,
        /// What it would open.
        target: PathBuf,
    },
    /// The system's means do not work on the file system of a writable path.
    #[error("{} is on a 9P file system, such as WSL's /mnt/c, where Landlock does not work; move it to a Linux file system", path.display())]
    FileSystem {
        /// What was to be writable.
        path: PathBuf,
    },
    /// The system refused a rule.
    #[error("no rule could be made for {}: {source}; check the path and try again", path.display())]
    Rule {
        /// What the rule was for.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

impl Error {
    /// For a [`Backend`](crate::Backend) that cannot work here. Say what to do about it.
    pub fn unsupported(reason: impl Into<String>) -> Self {
        Self::Unsupported {
            reason: reason.into(),
            source: None,
        }
    }

    pub(crate) fn rule(path: &Path, source: impl Into<io::Error>) -> Self {
        Self::Rule {
            path: path.to_owned(),
            source: source.into(),
        }
    }

    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        junie_codes::SANDBOX_UNAVAILABLE
    }
}
