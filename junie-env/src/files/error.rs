use std::io;
use std::path::{Path, PathBuf};

/// One of a session's files or folders could not be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}; {}", path.display(), advice(cause))]
pub struct FileError {
    action: &'static str,
    path: PathBuf,
    #[source]
    cause: io::Error,
}

impl FileError {
    /// For `map_err`. `action` completes the words "cannot …", as `read` does.
    pub fn of(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self {
            action,
            path: path.to_owned(),
            cause,
        }
    }

    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        junie_codes::STATE_IO
    }
}

fn advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "free some space and try again"
        }
        _ => "check that path and its permissions, or choose another state folder",
    }
}
