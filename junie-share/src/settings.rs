//! What a host asks of the shares, and what it gets back.

use std::path::PathBuf;

use junie_protocol::Problem;

use crate::caches::Caches;
use crate::home::Entries;
use crate::table::Share;

/// The sandbox that a turn runs in, as far as shares care.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sandboxing {
    /// None.
    #[default]
    Off,
    /// Download caches may be written, but none of the user's programs or settings.
    Workspace,
    /// Nothing may be written that another session or the user reads.
    ReadOnly,
}

/// What the shares of one turn need. Every path is absolute. [`Shared::stage`] puts it in place.
#[derive(Clone, Debug, Default)]
pub struct Shared {
    /// The tools that are shared, by name or by default.
    pub tools: Vec<Share>,
    /// For [`ChildEnv::shared`](junie_env::ChildEnv::shared). None holds a credential.
    pub variables: Vec<(String, String)>,
    /// For [`ChildEnv::extended`](junie_env::ChildEnv::extended).
    pub extended: Vec<(String, String)>,
    /// What was left out, and the way to let it in.
    pub warnings: Vec<Problem>,
    /// What works less well than outside, and the setting that helps. They are for `doctor`.
    pub advice: Vec<(Share, String)>,
    /// The user's files that the staged settings come from.
    pub sources: Vec<PathBuf>,
    /// Where settings were looked for, whether or not there were any.
    pub searched: Vec<PathBuf>,
    /// Toolchains and caches that a sandbox must leave readable.
    pub read: Vec<PathBuf>,
    /// The user's download caches, and their lock files. Empty under [`Sandboxing::ReadOnly`].
    pub write: Vec<PathBuf>,
    /// Files with credentials, wherever the user keeps them.
    pub hide: Vec<PathBuf>,
    pub(crate) entries: Entries,
    pub(crate) caches: Caches,
}

impl Shared {
    /// The caches in the state folder, which a sandbox must open in both modes.
    pub fn own_caches(&self) -> impl Iterator<Item = &PathBuf> {
        self.caches.folders.iter()
    }
}
