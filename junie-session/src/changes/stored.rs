//! Diff, undo and redo for a stored session.

use junie_protocol::{Change, ChangeKind};
use junie_scrub::KnownSecrets;
use junie_snapshot::FileDiff;
use junie_store::StoredSession;
use junie_undo::{Diff, Direction, Options, Restored, Timeline, Turns};

use super::archive::timeline;
use crate::Error;

/// A turn that installs packages can change any number of files. The rest go without counts.
const MAX_COUNTED_FILES: usize = 2000;

/// The recorded turns of a session. It needs neither Junie nor a key, and its methods block.
///
/// [`Session::changes`](crate::Session::changes) gives that of an open session.
#[derive(Clone, Debug)]
pub struct Changes {
    session: StoredSession,
    timeline: Timeline,
}

impl Changes {
    /// For a stored session. `keys` are kept out of diffs and saved copies, besides those that its
    /// turns knew.
    pub fn of(session: &StoredSession, keys: &KnownSecrets) -> Self {
        Self {
            session: session.clone(),
            timeline: timeline(session, keys),
        }
    }

    /// What these turns changed.
    ///
    /// # Errors
    ///
    /// `junie_turn_not_recorded` if there is no record of them.
    pub fn diff(&self, turns: Turns) -> Result<Diff, Error> {
        let diff = self.timeline.diff(turns).or_else(|error| {
            // The lock waits for a janitor, which may be taking the closing snapshot just now.
            let _lock = self.session.lock().map_err(|_| error)?;
            self.timeline.diff(turns)
        });
        Ok(diff?)
    }

    /// Restores the files to how they were before the last turn that changed any.
    ///
    /// # Errors
    ///
    /// `junie_undo_refused` or `junie_nothing_to_undo`, with nothing changed. After
    /// `junie_snapshot_failed`, calling it again finishes the job.
    pub fn undo(&self, options: Options) -> Result<Restored, Error> {
        self.restore(Direction::Undo, options)
    }

    /// Reverses the last undo.
    ///
    /// # Errors
    ///
    /// As for [`undo`](Self::undo).
    pub fn redo(&self, options: Options) -> Result<Restored, Error> {
        self.restore(Direction::Redo, options)
    }

    /// [`undo`](Self::undo) or [`redo`](Self::redo).
    ///
    /// # Errors
    ///
    /// As for those.
    pub fn restore(&self, direction: Direction, options: Options) -> Result<Restored, Error> {
        let _lock = self.session.lock().map_err(|error| match error {
            junie_store::Error::SessionBusy => self.turn_is_running(),
            other => other.into(),
        })?;
        Ok(self.timeline.restore(direction, options)?)
    }

    /// Deletes the session's snapshots and saved copies. Hold the session's lock meanwhile.
    ///
    /// # Errors
    ///
    /// `junie_snapshot_failed` if something cannot be deleted.
    pub fn remove(&self) -> Result<(), Error> {
        Ok(self.timeline.remove()?)
    }

    /// The refusal of an undo or a redo during one of this session's turns.
    pub fn turn_is_running(&self) -> Error {
        let session = self.session.name().to_string();
        junie_undo::Error::TurnRunning { session }.into()
    }
}

/// The files of a diff as a turn's result lists them, in the same order.
pub fn listed(diff: &Diff) -> Vec<Change> {
    let change = |(index, file): (usize, &FileDiff)| {
        let kind = match (&file.renamed_from, file.before, file.after) {
            (Some(from), ..) => ChangeKind::Renamed {
                from: from.seen_from(&diff.project),
            },
            (_, None, _) => ChangeKind::Added,
            (_, _, None) => ChangeKind::Deleted,
            _ => ChangeKind::Modified,
        };
        let mut change = Change::new(file.path.seen_from(&diff.project), kind);
        let counts = (index < MAX_COUNTED_FILES)
            .then(|| diff.line_counts(file))
            .flatten();
        change.lines_added = counts.map(|counts| counts.added);
        change.lines_removed = counts.map(|counts| counts.removed);
        change
    };
    diff.files.iter().enumerate().map(change).collect()
}

/// The janitor's part. Nobody is left to hear of a failure, and a forced undo still works after one.
pub(crate) fn close_killed_turn(session: &StoredSession, keys: &KnownSecrets, number: u64) {
    let _ = timeline(session, keys).close_killed_turn(number);
}
