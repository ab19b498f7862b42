//! A folder that is recorded and restored, with all that this needs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::git::User;
use crate::{NoSecrets, Secrets, Store};

/// How much is recorded. Start from the default and set fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// A larger file is listed when it changes, but not stored. The default is 16 MiB.
    pub file_bytes: u64,
    /// A tree with more files and folders is refused. The default is 200,000.
    pub files: usize,
    /// A tree with more bytes to store is refused. The default is 1 GiB.
    pub total_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 16 << 20,
            files: 200_000,
            total_bytes: 1 << 30,
        }
    }
}

/// A folder, and the store that its contents go to. Start from [`Tree::new`] and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tree {
    /// The folder.
    pub root: PathBuf,
    /// Where contents are kept. If it lies in the tree, it is left out.
    pub store: Store,
    /// What must never be stored.
    pub secrets: Arc<dyn Secrets>,
    /// Where the user's own Git settings are, which can ignore files too.
    pub user: User,
    /// Further paths to leave out. Each must begin with `root` as that is spelled.
    pub excluded: Vec<PathBuf>,
    /// How much is recorded.
    pub limits: Limits,
}

impl Tree {
    /// The tree at `root`, with no secrets, no user's settings and the default limits.
    pub fn new(root: impl AsRef<Path>, store: Store) -> Self {
        Self {
            root: root.as_ref().to_owned(),
            store,
            secrets: Arc::new(NoSecrets),
            user: User::default(),
            excluded: Vec::new(),
            limits: Limits::default(),
        }
    }
}
