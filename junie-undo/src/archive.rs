//! The folder that holds the records of all of a project's sessions.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use junie_snapshot::git::User;
use junie_snapshot::{Digest, Limits, NoSecrets, Secrets, Store, Tree};

/// Where turns are recorded, and how. Start from [`Archive::at`] and set fields. Making the value
/// touches no file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Archive {
    /// What must never be stored.
    pub secrets: Arc<dyn Secrets>,
    /// Where the user's own Git settings are.
    pub user: User,
    /// Folders that are never recorded. The archive's own is always among them.
    pub excluded: Vec<PathBuf>,
    /// How large a checkout may be.
    pub limits: Limits,
    /// Past this many bytes in all, the oldest turns are dropped. The default is 2 GiB.
    pub cap: u64,
    pub(crate) folder: PathBuf,
    pub(crate) store: Store,
}

impl Archive {
    /// The archive in `folder`, which the agent must not be able to write.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self {
            secrets: Arc::new(NoSecrets),
            user: User::default(),
            excluded: Vec::new(),
            limits: Limits::default(),
            cap: 2 << 30,
            store: Store::at(folder.join("contents")),
            folder,
        }
    }

    pub(crate) fn tree(&self, root: &Path, excluded: &[PathBuf]) -> Tree {
        let mut tree = Tree::new(root, self.store.clone());
        tree.secrets = Arc::clone(&self.secrets);
        tree.user = self.user.clone();
        tree.excluded = excluded.to_vec();
        tree.limits = self.limits;
        tree
    }

    /// The excluded folders that exist, through no link.
    pub(crate) fn real_exclusions(&self) -> Vec<PathBuf> {
        let folders = self.excluded.iter().chain([&self.folder]);
        folders.filter_map(|it| fs::canonicalize(it).ok()).collect()
    }

    pub(crate) fn sessions(&self) -> PathBuf {
        self.folder.join("sessions")
    }

    pub(crate) fn checkouts(&self) -> PathBuf {
        self.folder.join("checkouts")
    }

    /// The latest snapshot of a checkout, which spares the next one most of its reading.
    pub(crate) fn latest_snapshot(&self, root: &Path) -> PathBuf {
        self.checkouts()
            .join(file_name(root.as_os_str().as_encoded_bytes()))
    }

    pub(crate) fn scratch(&self) -> PathBuf {
        self.folder.join("scratch")
    }
}

/// A safe name for any text.
pub(crate) fn file_name(text: &[u8]) -> String {
    format!("{:.16}", Digest::of(text))
}

/// What is in `folder`. One that is missing is empty.
pub(crate) fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}
