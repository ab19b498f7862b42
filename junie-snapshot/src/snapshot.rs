//! The record of a tree at one time.

use std::fs::Metadata;

use serde::{Deserialize, Serialize};

use crate::rules::{Rules, Scope};
use crate::stamp::Stamp;
use crate::{Content, Digest, Node, TreePath};

/// Begins the stored form. The number is the format's version.
const MAGIC: &[u8] = b"tree snapshot 1\n";

/// Every file, link and folder of a tree, and the rules by which others were left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// In nanoseconds since 1970.
    pub(crate) started: i64,
    /// A later snapshot takes contents over from this one only if it has the same.
    pub(crate) epoch: Epoch,
    /// Sorted by path.
    pub(crate) entries: Vec<Entry>,
    pub(crate) rules: Rules,
    /// The folders that have a `.git`, sorted.
    pub(crate) repositories: Vec<TreePath>,
    /// The folders whose entries could not be read.
    pub(crate) unlisted: Vec<TreePath>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Epoch {
    pub(crate) secrets: u32,
    /// The store is not synced, so after a restart of the machine it may lack what it was given.
    pub(crate) boot: String,
    pub(crate) file_bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) path: TreePath,
    /// `None` for what is left out, such as an ignored file or folder.
    pub(crate) node: Option<Node>,
    pub(crate) stamp: Stamp,
    /// How many secrets it holds.
    pub(crate) secrets: usize,
}

/// How a file came to be where it is, since a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// It is the file that was there, though it may have been edited.
    Stayed,
    /// It was created since.
    Created,
    /// It existed, but was not recorded at this path: it was moved, or lies in an ignored folder.
    Older,
}

impl Snapshot {
    /// What was at `path`. `None` if there was nothing, or if it was left out.
    pub fn get(&self, path: &TreePath) -> Option<Node> {
        self.entry(path)?.node
    }

    /// All that was recorded, sorted by path.
    pub fn nodes(&self) -> impl Iterator<Item = (&TreePath, Node)> {
        let entries = self.entries.iter();
        entries.filter_map(|entry| Some((&entry.path, entry.node?)))
    }

    /// Whether anything was at `path`, recorded or left out.
    pub fn has(&self, path: &TreePath) -> bool {
        self.entry(path).is_some()
    }

    /// How the file or folder with this metadata came to be at `path`. Where the file system keeps
    /// no time of birth, the time of the last write counts.
    pub fn provenance(&self, path: &TreePath, metadata: &Metadata) -> Provenance {
        let stamp = Stamp::of(metadata);
        let is_same =
            |entry: &Entry| (entry.stamp.inode, entry.stamp.born) == (stamp.inode, stamp.born);
        match stamp.born.unwrap_or(stamp.modified) >= self.started {
            _ if self.entry(path).is_some_and(is_same) => Provenance::Stayed,
            true => Provenance::Created,
            false => Provenance::Older,
        }
    }

    /// Whether the snapshot's rules ignore a file at `path`.
    pub fn ignores(&self, path: &TreePath) -> bool {
        let mut way: Vec<TreePath> = path.ancestors().collect();
        let mut scope = Scope::default();
        while let Some(folder) = way.pop() {
            scope.ignores_all = !folder.is_root() && scope.ignores(&folder, true);
            scope = scope.enter(&folder, &self.rules);
        }
        scope.ignores(path, false) && !self.rules.tracks(path) && self.get(path).is_none()
    }

    /// The folders that are the top of a Git checkout, nested ones and submodules included.
    pub fn repositories(&self) -> &[TreePath] {
        &self.repositories
    }

    /// The contents that the store must keep for this snapshot.
    pub fn digests(&self) -> impl Iterator<Item = Digest> {
        let contents = self.nodes().filter_map(|(_, node)| node.content());
        contents.filter_map(Content::in_store)
    }

    /// The snapshot in a compact form, for [`Snapshot::from_bytes`].
    pub fn to_bytes(&self) -> Vec<u8> {
        // Writing to a vector cannot fail, and an empty one would be refused when it is read.
        postcard::to_extend(self, MAGIC.to_vec()).unwrap_or_default()
    }

    /// `None` if the bytes are damaged, or are from a later version of the format.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let snapshot: Self = postcard::from_bytes(bytes.strip_prefix(MAGIC)?).ok()?;
        let is_sorted = snapshot.entries.is_sorted_by(|a, b| a.path < b.path);
        is_sorted.then_some(snapshot)
    }

    pub(crate) fn entry(&self, path: &TreePath) -> Option<&Entry> {
        let found = self.entries.binary_search_by(|entry| entry.path.cmp(path));
        Some(&self.entries[found.ok()?])
    }
}
