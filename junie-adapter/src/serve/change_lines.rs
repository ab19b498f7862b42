//! What the lines of `serve` for `diff`, `undo` and `redo` hold.

use std::path::PathBuf;

use junie_protocol::Change;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Which turns to show; the last by default.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DiffRequest {
    /// A turn's number; the first is 1.
    pub(super) turn: Option<u64>,
    /// The net effect of all turns that are not undone.
    pub(super) all: bool,
}

/// How to undo or redo.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct RestoreRequest {
    /// Goes on even if other work would be overwritten. A copy of it is saved first.
    pub(super) force: bool,
    /// Lists what would be restored, and changes nothing.
    pub(super) dry_run: bool,
}

/// What one or more turns changed.
#[derive(Serialize, JsonSchema)]
pub(crate) struct TurnDiff {
    /// The number of the turn, or of the last one.
    pub(super) turn: u64,
    /// The top of the checkout, where the patches apply.
    pub(super) folder: PathBuf,
    /// Sorted by path.
    pub(super) files: Vec<FileDiff>,
    /// What a reader must know, such as that a turn is left out.
    pub(super) notes: Vec<String>,
}

/// One changed file.
#[derive(Serialize, JsonSchema)]
pub(super) struct FileDiff {
    #[serde(flatten)]
    pub(super) change: Change,
    /// Its part of a patch that `git apply` takes, unless it is `omitted`.
    pub(super) patch: Option<String>,
    /// Its text before, which is empty if it was added. Null if it is binary or over 256 KiB.
    pub(super) before: Option<String>,
    /// Its text afterwards, in the same way.
    pub(super) after: Option<String>,
    /// Why there is no patch, as the end of a sentence.
    pub(super) omitted: Option<String>,
}
