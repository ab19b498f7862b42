//! The files that a turn changed.

use serde::{Deserialize, Serialize};

/// One file that changed during a turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    /// Relative to the project; for a renamed file, its new path.
    pub path: String,
    /// What happened to it.
    #[serde(flatten)]
    pub kind: ChangeKind,
    /// How many lines it gained. Only a text file of a turn with snapshots has this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines_added: Option<u32>,
    /// How many lines it lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines_removed: Option<u32>,
}

impl Change {
    /// A change whose lines were not counted.
    pub fn new(path: impl Into<String>, kind: ChangeKind) -> Self {
        Self {
            path: path.into(),
            kind,
            lines_added: None,
            lines_removed: None,
        }
    }
}

/// What happened to a file.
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
