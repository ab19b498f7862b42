//! Shows what turns changed.

use std::path::PathBuf;

use junie_snapshot::{Change, FileDiff, LineCounts, TreePath, compose, file_diffs};

use crate::obstacle::some_of;
use crate::record::{Record, Stage};
use crate::{Archive, Error, Timeline};

/// Which turns to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Turns {
    /// The session's last turn.
    #[default]
    Last,
    /// The turn with this number.
    Number(u64),
    /// The net effect of all that are recorded and not undone.
    All,
}

/// The files that one or more turns changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diff {
    /// The number of the turn, or of the last one.
    pub turn: u64,
    /// The folder that the files' paths are relative to: the top of the checkout.
    pub root: PathBuf,
    /// Where the project lies in it.
    pub project: TreePath,
    /// Sorted by path.
    pub files: Vec<FileDiff>,
    /// What a reader must know, such as that a turn is left out.
    pub notes: Vec<String>,
    archive: Archive,
}

impl Diff {
    pub(crate) fn new(archive: &Archive, record: &Record, changes: &[Change]) -> Self {
        Self {
            turn: record.number,
            root: record.root.clone(),
            project: record.project.clone(),
            files: file_diffs(changes),
            notes: Vec::new(),
            archive: archive.clone(),
        }
    }

    /// One file's part of a patch that `git apply` takes. See [`FileDiff::patch`].
    ///
    /// # Errors
    ///
    /// [`Error::Files`] if its contents have been deleted or damaged.
    pub fn patch(&self, file: &FileDiff) -> Result<Vec<u8>, Error> {
        Ok(file.patch(&self.archive.store, &*self.archive.secrets)?)
    }

    /// The same as text. See [`FileDiff::patch_as_text`].
    ///
    /// # Errors
    ///
    /// As for [`Diff::patch`].
    pub fn patch_as_text(&self, file: &FileDiff) -> Result<String, Error> {
        Ok(file.patch_as_text(&self.archive.store, &*self.archive.secrets)?)
    }

    /// One file's contents before and after. See [`FileDiff::contents`].
    ///
    /// # Errors
    ///
    /// As for [`Diff::patch`].
    pub fn contents(&self, file: &FileDiff) -> Result<Option<[Vec<u8>; 2]>, Error> {
        Ok(file.contents(&self.archive.store, &*self.archive.secrets)?)
    }

    /// The lines added and removed in one file. `None` if it is binary, or was not stored.
    pub fn line_counts(&self, file: &FileDiff) -> Option<LineCounts> {
        let [before, after] = self.contents(file).ok()??;
        LineCounts::between(&before, &after)
    }
}

impl Timeline {
    /// What these turns changed.
    ///
    /// # Errors
    ///
    /// [`Error::NoTurns`] or [`Error::NotRecorded`] if there is no record of them.
    pub fn diff(&self, turns: Turns) -> Result<Diff, Error> {
        let record = match turns {
            Turns::All => return self.diff_of_all(),
            Turns::Last => self.read(*self.positions().last().ok_or(Error::NoTurns)?)?,
            Turns::Number(turn) => self.numbered(turn)?,
        };
        let mut diff = Diff::new(&self.archive, &record, self.changes(&record)?);
        if let Stage::Closed(effects) = &record.stage
            && let names @ [_, ..] = &effects.program_names(&record.root)[..]
        {
            diff.notes.push(format!(
                "The turn also changed a Git hook, or a Git setting that runs a program: {}.",
                some_of(names)
            ));
        }
        if record.is_undone() {
            diff.notes
                .push(format!("Turn {} has been undone.", record.number));
        }
        Ok(diff)
    }

    fn numbered(&self, turn: u64) -> Result<Record, Error> {
        for position in self.positions().into_iter().rev() {
            let record = self.read(position)?;
            if record.number == turn {
                return Ok(record);
            }
        }
        let reason =
            "the session has no such turn, or it ran before turns were recorded".to_owned();
        Err(Error::NotRecorded { turn, reason })
    }

    fn diff_of_all(&self) -> Result<Diff, Error> {
        let records = self.records()?;
        let is_closed = |record: &&Record| matches!(record.stage, Stage::Closed(_));
        let Some(last) = records.iter().rfind(is_closed) else {
            return self.diff(Turns::Last);
        };
        let (mut changes, mut notes) = (Vec::new(), Vec::new());
        for record in records.iter().filter(|record| !record.is_undone()) {
            match self.changes(record) {
                Ok(own) if record.root == last.root => changes.extend(own),
                Ok(_) => notes.push(format!(
                    "Turn {} is left out, because it ran in {}.",
                    record.number,
                    record.root.display()
                )),
                Err(error) => notes.push(error.to_string()),
            }
        }
        Ok(Diff {
            notes,
            ..Diff::new(&self.archive, last, &compose(changes))
        })
    }

    fn changes<'a>(&self, record: &'a Record) -> Result<&'a [Change], Error> {
        let reason = match &record.stage {
            Stage::Closed(effects) => return Ok(&effects.files),
            Stage::Open(_) => "it is still running, or its end was not recorded",
            Stage::Unrecorded(reason) => reason,
        };
        Err(Error::NotRecorded {
            turn: record.number,
            reason: reason.to_owned(),
        })
    }
}
