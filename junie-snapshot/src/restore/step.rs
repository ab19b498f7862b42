//! What a restore will do.

use crate::{Change, Node, TreePath};

/// The plan for taking changes back. Making it writes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restore {
    /// What will be written or deleted, sorted by path.
    pub steps: Vec<Step>,
    /// What cannot be taken back, sorted by path.
    pub left_alone: Vec<(TreePath, LeftAlone)>,
}

/// One path to restore.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Where it is.
    pub path: TreePath,
    /// What is there now.
    pub current: Option<Node>,
    /// What will be there. `None` deletes it.
    pub target: Option<Node>,
    /// How that compares with what was expected.
    pub finding: Finding,
}

/// What was found at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// It is as the change left it.
    AsExpected,
    /// It is already as it should become.
    AlreadyRestored,
    /// Somebody has changed it since.
    ChangedSince,
}

/// Why a path is not restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LeftAlone {
    /// It is or was past the size that is stored.
    TooLarge,
    /// It cannot be read, or could not when it was recorded.
    Unreadable,
    /// It held a secret, so the store has no exact copy.
    HeldSecret,
    /// It has changed, and may hold a secret that is not known now, so it cannot be saved.
    MayHoldSecret,
    /// It was moved here, and could not be put back where it came from.
    OnlyCopy,
    /// The store has lost its content.
    CopyLost,
    /// A folder is in its place, with files that are not part of the changes.
    FolderInTheWay,
    /// What should be its folder is a file or link that is not part of the changes.
    FileInTheWay,
}

impl Step {
    /// The step as a change. Taking that back returns to what is there now.
    pub fn as_change(&self) -> Change {
        Change {
            path: self.path.clone(),
            before: self.current,
            after: self.target,
            origin: None,
        }
    }
}
