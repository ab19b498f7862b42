//! The files that a turn changed.

use serde::{Deserialize, Serialize};

/// One file that Junie changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Change {
    /// Relative to the project; for a renamed file, its new path.
    pub path: String,
    /// What happened to it.
    #[serde(flatten)]
    pub kind: ChangeKind,
}

/// What happened to a file, going by which of its two paths Junie gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It has a path only after the turn.
    Added,
    /// It has the same path before and after.
    Modified,
    /// It has a path only before the turn.
    Deleted,
    /// It has two different paths.
    Renamed {
        /// The path before the turn.
        from: String,
    },
}
