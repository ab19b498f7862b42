//! Why a turn's changes cannot be shown or taken back.

use std::path::PathBuf;

use crate::Obstacle;

/// Why a turn could not be recorded, shown, undone or redone.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Files could not be read or written, or there are too many.
    #[error(transparent)]
    Files(#[from] junie_snapshot::Error),
    /// No turn of the session was recorded.
    #[error("No turn of this session has been recorded, so there are no changes to show.")]
    NoTurns,
    /// There is no record of the turn's changes.
    #[error("The changes of turn {turn} are not on record, because {reason}.")]
    NotRecorded {
        /// The turn's number.
        turn: u64,
        /// Why, as the end of a sentence.
        reason: String,
    },
    /// Every recorded turn has been undone, or changed nothing.
    #[error(
        "There is nothing to undo: no recorded turn of this session has changes that are still in place."
    )]
    NothingToUndo,
    /// No turn is undone.
    #[error("There is nothing to redo: no turn of this session is undone.")]
    NothingToRedo,
    /// A turn is running in the checkout. Forcing does not help.
    #[error(
        "Nothing was changed, because a turn of the session `{session}` is running in this checkout. Wait for it to end, or stop it."
    )]
    TurnRunning {
        /// The session of that turn.
        session: String,
    },
    /// The checkout is no longer where the turn ran.
    #[error("Nothing was changed, because the turn ran in {}, which has been moved or deleted.", folder.display())]
    FolderGone {
        /// Where it was.
        folder: PathBuf,
    },
    /// Going on could overwrite other work. [`Options::force`](crate::Options::force) goes on.
    #[error("{}", Obstacle::explain(obstacles))]
    Refused {
        /// At least one.
        obstacles: Vec<Obstacle>,
    },
    /// A restore began and could not be finished.
    #[error(
        "{source} Some files are restored and others are not. Run the command again to finish."
    )]
    Unfinished {
        /// What stopped it.
        source: junie_snapshot::Error,
    },
}

impl Error {
    /// The stable code of this error.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Files(source) | Self::Unfinished { source } => source.code(),
            Self::NoTurns | Self::NotRecorded { .. } => junie_codes::TURN_NOT_RECORDED,
            Self::NothingToUndo | Self::NothingToRedo => junie_codes::NOTHING_TO_UNDO,
            Self::TurnRunning { .. } | Self::FolderGone { .. } | Self::Refused { .. } => {
                junie_codes::UNDO_REFUSED
            }
        }
    }
}
