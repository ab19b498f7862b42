//! A running turn, from its announcement to its opening snapshot.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::SystemTime;

use junie_snapshot::{Snapshot, Tree, write_atomically};

use crate::git::GitStart;
use crate::locks::{Announcement, Running};
use crate::record::{Effects, FORMAT, Record, Stage};
use crate::timeline::{Timeline, read_snapshot};
use crate::{Error, checkout};

/// A turn that is about to start. Start from [`Turn::new`] and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// Its number in its session, as users see it.
    pub number: u64,
    /// The folder that the agent works in. The whole checkout around it is recorded.
    pub project: PathBuf,
    /// Further folders that it may write. They are not recorded, and an undo says so.
    pub added_folders: Vec<PathBuf>,
    /// Whether it is recorded.
    pub access: Access,
}

/// What a turn can do to the files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It can write, and is recorded.
    Recorded,
    /// It can write, and the user wants no snapshots.
    Unrecorded,
    /// It cannot write, so it needs none.
    ReadOnly,
}

impl Turn {
    /// A turn that is recorded.
    pub fn new(number: u64, project: impl Into<PathBuf>) -> Self {
        Self {
            number,
            project: project.into(),
            added_folders: Vec::new(),
            access: Access::Recorded,
        }
    }
}

/// A running turn. While it exists, nothing is restored in its checkout.
#[derive(Debug)]
pub struct Recording {
    pub(crate) timeline: Timeline,
    pub(crate) record: Record,
    pub(crate) tree: Tree,
    access: Access,
    pub(crate) opening: OnceLock<Opening>,
    _announcement: Announcement,
}

#[derive(Debug)]
pub(crate) struct Opening {
    pub(crate) snapshot: Snapshot,
    pub(crate) git: GitStart,
}

impl Timeline {
    /// Announces a turn, which is quick. It waits while files are being restored.
    ///
    /// # Errors
    ///
    /// [`Error::Files`] if the archive cannot be written.
    pub fn begin(&self, turn: Turn) -> Result<Recording, Error> {
        let archive = &self.archive;
        let (root, project) = checkout::around(&turn.project, &archive.user)?;
        let running = Running {
            session: self.session.clone(),
            root: root.clone(),
            can_write: turn.access != Access::ReadOnly,
            position: self.positions().last().map_or(1, |last| last + 1),
        };
        let starts = archive.hold_starts()?;
        for other in archive.running_around(&root, &starts) {
            if other.can_write && running.can_write {
                self.note_overlap(running.position, &other.session)?;
                archive
                    .session(&other.session)
                    .note_overlap(other.position, &self.session)?;
            }
        }
        let announcement = archive.announce(&running, &starts)?;

        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let mut excluded = archive.real_exclusions();
        excluded.retain(|folder| folder.starts_with(&root));
        let mut added_folders = turn.added_folders;
        added_folders.retain(|folder| !folder.starts_with(dunce::simplified(&root)));
        let record = Record {
            format: FORMAT,
            session: running.session,
            position: running.position,
            number: turn.number,
            started_at: since_epoch.as_millis().try_into().unwrap_or(0),
            root,
            project,
            excluded,
            added_folders,
            stage: Stage::Closed(Effects::default()),
            restores: Vec::new(),
        };
        Ok(Recording {
            timeline: self.clone(),
            tree: archive.tree(&record.root, &record.excluded),
            record,
            access: turn.access,
            opening: OnceLock::new(),
            _announcement: announcement,
        })
    }
}

impl Recording {
    /// Whether the turn is meant to have snapshots.
    pub fn is_recorded(&self) -> bool {
        self.access == Access::Recorded
    }

    /// Takes the opening snapshot. The agent must write nothing until this has returned.
    ///
    /// # Errors
    ///
    /// [`Error::Files`] if the checkout is too large, or the archive cannot be written. The turn
    /// can go on, and is noted as one that was not recorded.
    pub fn open(&self) -> Result<(), Error> {
        let unrecorded = |reason: &str| self.write(Stage::Unrecorded(reason.to_owned()));
        match self.access {
            Access::ReadOnly => self.write(Stage::Closed(Effects::default())),
            Access::Unrecorded => unrecorded("snapshots were turned off"),
            Access::Recorded => self.take_opening().inspect_err(|error| {
                let _ = unrecorded(match error.code() {
                    junie_codes::SNAPSHOT_SKIPPED => "the checkout was too large",
                    _ => "its first snapshot failed",
                });
            }),
        }
    }

    fn take_opening(&self) -> Result<(), Error> {
        let archive = &self.timeline.archive;
        let _contents = archive.use_contents()?;
        let previous = read_snapshot(&archive.latest_snapshot(&self.record.root));
        let snapshot = self.tree.snapshot(previous.as_ref())?;
        drop(previous);
        let git = GitStart::take(archive, &self.record.root, &snapshot)?;
        let file = self.timeline.opening_file(self.record.position);
        write_atomically(&file, &snapshot.to_bytes(), false)?;
        self.write(Stage::Open(git.clone()))?;
        self.opening.get_or_init(|| Opening { snapshot, git });
        Ok(())
    }

    fn write(&self, stage: Stage) -> Result<(), Error> {
        let record = Record {
            stage,
            ..self.record.clone()
        };
        Ok(self.timeline.write(&record)?)
    }
}
