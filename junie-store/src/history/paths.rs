//! The history's two files.

use std::path::PathBuf;

use crate::session::StoredSession;

/// The file that turns are added to.
pub(super) fn current(dir: &StoredSession) -> PathBuf {
    dir.root().join("history.jsonl")
}

/// What the current file held when it was last full.
pub(super) fn older(dir: &StoredSession) -> PathBuf {
    dir.root().join("history.old.jsonl")
}
