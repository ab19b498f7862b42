//! What a command throws away, for a caller that can tell whose work that is.

use crate::location::Location;

/// A way to throw files or changes away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiscardKind {
    /// A recursive delete.
    Delete,
    /// `git checkout -- PATH` or `git restore PATH`.
    RevertToIndex,
    /// The same from `HEAD`, which may also overwrite what is staged.
    RevertToHead,
    /// `git reset --hard`, in the repository around the path.
    ResetHard,
    /// `git clean`.
    Clean {
        /// Whether it also deletes the files that Git ignores.
        ignored: bool,
    },
}

/// All that a command throws away. The files as they are before the line show what that is,
/// because nothing earlier in the line moves other files there or changes the repository.
#[derive(Clone, Debug)]
pub struct Discard {
    /// How.
    pub kind: DiscardKind,
    /// For each path that it names, where that may lead: one location for each folder that the
    /// shell may be in.
    pub targets: Vec<Vec<Location>>,
}
