//! What a host asks of the shares, and what it gets back.

use std::path::PathBuf;

use junie_protocol::Problem;

/// The sandbox that a turn runs in, as far as shares care.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sandboxing {
    /// None.
    #[default]
    Off,
    /// The user's download caches may be written, but no programs or settings.
    Workspace,
    /// Nothing of the user's may be written.
    ReadOnly,
}

/// What the shares of one turn need. Every path is absolute, and existed when it was listed.
#[derive(Clone, Debug, Default)]
pub struct Shared {
    /// For [`ChildEnv::shared`](junie_env::ChildEnv::shared). None holds a credential.
    pub variables: Vec<(String, String)>,
    /// What was left out, and the way to let it in.
    pub warnings: Vec<Problem>,
    /// The user's files that the staged settings come from.
    pub sources: Vec<PathBuf>,
    /// Toolchains and caches that a sandbox must leave readable.
    pub read: Vec<PathBuf>,
    /// Download caches, and their lock files. Empty under [`Sandboxing::ReadOnly`].
    pub write: Vec<PathBuf>,
    /// Files with credentials, wherever the user keeps them.
    pub hide: Vec<PathBuf>,
}
