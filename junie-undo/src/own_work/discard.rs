//! The commands that destroy work.

use std::path::PathBuf;

/// What a command would destroy. The paths are absolute, and have no wildcards.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Discard {
    /// `rm -r`: these files and folders.
    Delete(Vec<PathBuf>),
    /// `git restore` or `git checkout --`: the unstaged changes in these paths.
    RevertToIndex(Vec<PathBuf>),
    /// `git checkout HEAD --`: the staged and unstaged changes in these paths.
    RevertToHead(Vec<PathBuf>),
    /// `git reset --hard`: all staged and unstaged changes in the repository around this folder.
    ResetHard(PathBuf),
    /// `git clean`: the untracked files in these paths.
    Clean {
        /// Where it looks.
        paths: Vec<PathBuf>,
        /// Whether ignored files go too.
        ignored: bool,
    },
}
