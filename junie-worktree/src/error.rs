//! Why a worktree could not be made or removed.

use std::path::PathBuf;

/// Why a worktree could not be made or removed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The project is not in a Git checkout that can be trusted.
    #[error("A worktree needs a Git repository, and {} is not in one. Run `git init` and make a commit first.", .0.display())]
    NoRepository(PathBuf),
    /// `HEAD` does not have the project's folder, or there is no commit at all.
    #[error("A worktree starts at HEAD, and no commit there has {}. Commit it first.", .0.display())]
    NotCommitted(PathBuf),
    /// The session's branch exists already.
    #[error("The branch `{0}` exists already. Choose another session name, or delete the branch.")]
    BranchExists(String),
    /// The worktree's folder exists already.
    #[error("{} exists already. Choose another session name, or remove it with `git worktree remove`.", .0.display())]
    FolderExists(PathBuf),
    /// The folder for worktrees is somewhere that they must not be.
    #[error("The worktree would be in {}, inside {}. Set XDG_DATA_HOME to a folder outside it.", folder.display(), outer.display())]
    Inside {
        /// Where it would be.
        folder: PathBuf,
        /// The checkout, or another folder that it must stay out of.
        outer: PathBuf,
    },
    /// Git could not be started, or failed.
    #[error("`git {command}` failed: {reason}")]
    Git {
        /// Its subcommand.
        command: String,
        /// What it said, or why it did not start.
        reason: String,
    },
    /// The sandbox could not be set up around Git.
    #[error(transparent)]
    Sandbox(#[from] junie_sandbox::Error),
    /// Git was to reach no host, and this system cannot enforce that.
    #[error(
        "Git's filters cannot be kept off the network here. Make the worktree yourself with `git worktree add`, and run the session in it."
    )]
    CannotBeOffline,
    /// The network could not be closed around Git.
    #[error(transparent)]
    Network(#[from] junie_network::Error),
    /// A file or folder could not be made or deleted.
    #[error(transparent)]
    Files(#[from] junie_snapshot::Error),
}

impl Error {
    /// The stable code of this error.
    pub fn code(&self) -> &'static str {
        junie_codes::WORKTREE_FAILED
    }
}
