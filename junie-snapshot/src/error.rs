//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

/// Why a tree could not be recorded or restored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read or written.
    #[error("Could not {action} {}: {source}. Check its permissions and the free space on its disk.", path.display())]
    Io {
        /// What was being done, such as "read".
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The tree is past [`Limits::files`](crate::Limits::files).
    #[error("{} has more than {limit} files and folders that Git does not ignore.", root.display())]
    TooManyFiles {
        /// The tree's folder.
        root: PathBuf,
        /// The limit.
        limit: usize,
    },
    /// The tree is past [`Limits::total_bytes`](crate::Limits::total_bytes).
    #[error("{} has more than {} MiB in files that Git does not ignore.", root.display(), limit >> 20)]
    TooManyBytes {
        /// The tree's folder.
        root: PathBuf,
        /// The limit, in bytes.
        limit: u64,
    },
}

impl Error {
    /// The stable code of this error.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io { .. } => junie_codes::SNAPSHOT_FAILED,
            Self::TooManyFiles { .. } | Self::TooManyBytes { .. } => junie_codes::SNAPSHOT_SKIPPED,
        }
    }

    /// Makes an [`Error::Io`], for `map_err`.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io {
            action,
            path: path.to_owned(),
            source,
        }
    }
}
