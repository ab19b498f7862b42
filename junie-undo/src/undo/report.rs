//! What an undo or a redo did.

use std::path::PathBuf;

use junie_snapshot::LeftAlone;
use serde::Serialize;

use crate::{Direction, Obstacle};

/// What an undo or a redo did, or in a dry run would do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Restored {
    /// Whether it is an undo or a redo.
    pub direction: Direction,
    /// The number of the turn.
    pub turn: u64,
    /// The project's folder, which the paths are relative to.
    pub folder: PathBuf,
    /// Whether nothing was changed, because only the list was asked for.
    pub dry_run: bool,
    /// Each file, Git hook and Git setting that it changed.
    pub files: Vec<RestoredFile>,
    /// What it could not restore.
    pub left_alone: Vec<SkippedFile>,
    /// The folder with a copy of each file that it replaced or deleted, if there was any.
    pub saved_in: Option<PathBuf>,
    /// What else the user must know, such as that the turn made commits.
    pub notes: Vec<String>,
    /// The reasons for a refusal, which a dry run found or forcing overrode.
    #[serde(serialize_with = "as_sentences")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub obstacles: Vec<Obstacle>,
}

/// One path that was restored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RestoredFile {
    /// A folder's ends with a slash. A setting reads like `core.pager in .git/config`.
    pub path: String,
    /// What was done to it.
    pub action: Action,
}

/// What was done to a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "RestoreAction")
)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// It was given back its content or mode.
    Restored,
    /// It was missing, and was put back.
    Recreated,
    /// It was deleted.
    Deleted,
}

/// One path that was not restored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SkippedFile {
    /// Where it is.
    pub path: String,
    /// Why, as the end of a sentence.
    pub reason: &'static str,
}

impl Action {
    pub(super) fn between(exists_before: bool, exists_after: bool) -> Self {
        match (exists_before, exists_after) {
            (_, false) => Self::Deleted,
            (false, true) => Self::Recreated,
            (true, true) => Self::Restored,
        }
    }

    /// The word for it, as in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Restored => "restored",
            Self::Recreated => "recreated",
            Self::Deleted => "deleted",
        }
    }
}

impl SkippedFile {
    pub(super) fn new(path: String, reason: LeftAlone) -> Self {
        let reason = match reason {
            LeftAlone::TooLarge => "it is too large for a snapshot, so it cannot be restored",
            LeftAlone::HeldSecret => "it held a key, and snapshots keep no keys",
            LeftAlone::MayHoldSecret => {
                "it may hold a key that is not set here, so it cannot be saved"
            }
            LeftAlone::OnlyCopy => "it was moved here, and cannot be put back where it came from",
            LeftAlone::CopyLost => "its saved copy is missing or damaged",
            LeftAlone::FolderInTheWay => "a folder with other files is in its place",
            LeftAlone::FileInTheWay => "its folder has become a file or a link",
            _ => "it could not be read",
        };
        Self { path, reason }
    }
}

fn as_sentences<S: serde::Serializer>(
    obstacles: &[Obstacle],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(obstacles.iter().map(Obstacle::to_string))
}
