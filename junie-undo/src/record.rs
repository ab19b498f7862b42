//! What is kept of one turn. These types are the stored format.

use std::path::{Path, PathBuf};

use junie_snapshot::{Change, Digest, TreePath};
use serde::{Deserialize, Serialize};

use crate::git::{GitStart, Head, ProgramChanges};

/// The version of the stored format.
pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    pub(crate) format: u32,
    pub(crate) session: String,
    /// Its place among the session's records, which names its files. Unlike `number`, it never repeats.
    pub(crate) position: u64,
    pub(crate) number: u64,
    /// In milliseconds since 1970.
    pub(crate) started_at: u64,
    /// The folder that is recorded.
    pub(crate) root: PathBuf,
    pub(crate) project: TreePath,
    pub(crate) excluded: Vec<PathBuf>,
    /// Further folders that the turn could write.
    pub(crate) added_folders: Vec<PathBuf>,
    pub(crate) stage: Stage,
    /// Each undo and redo of this turn, in order.
    pub(crate) restores: Vec<Restoration>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Stage {
    /// The turn is running, or its end was not recorded. The opening snapshot is in a file beside this.
    Open(GitStart),
    Closed(Effects),
    /// With the reason, as the end of a sentence.
    Unrecorded(String),
}

/// All that a turn or a restore changed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Effects {
    pub(crate) files: Vec<Change>,
    pub(crate) programs: Vec<ProgramChanges>,
    /// The checkouts whose `.git` folder is gone.
    pub(crate) lost_repositories: Vec<TreePath>,
    /// `None` without Git.
    pub(crate) head_before: Option<Head>,
    pub(crate) head_after: Option<Head>,
}

/// Which way files are restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// To how they were before the turn.
    Undo,
    /// To how they were before the undo.
    Redo,
}

/// One undo or redo. It is stored before the first file is touched.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Restoration {
    pub(crate) direction: Direction,
    /// Its place among all restores of the session.
    pub(crate) sequence: u64,
    /// From what it found to what it wrote.
    pub(crate) effects: Effects,
    pub(crate) is_finished: bool,
}

impl Record {
    /// Stands for a record that cannot be read, so that undo does not pass over its turn unasked.
    pub(crate) fn damaged(session: &str, position: u64) -> Self {
        Self {
            format: FORMAT,
            session: session.to_owned(),
            position,
            number: position,
            started_at: 0,
            root: PathBuf::new(),
            project: TreePath::default(),
            excluded: Vec::new(),
            added_folders: Vec::new(),
            stage: Stage::Unrecorded("its record is damaged".to_owned()),
            restores: Vec::new(),
        }
    }

    pub(crate) fn is_undone(&self) -> bool {
        let last = self.restores.last();
        last.is_some_and(|it| it.direction == Direction::Undo && it.is_finished)
    }

    /// Whether an undo or a redo of it was cut short.
    pub(crate) fn is_half_restored(&self) -> bool {
        self.restores.last().is_some_and(|it| !it.is_finished)
    }

    /// The contents that it needs, without those of an opening snapshot.
    pub(crate) fn digests(&self) -> Vec<Digest> {
        let mut digests = match &self.stage {
            Stage::Open(start) => start.digests().collect(),
            Stage::Closed(effects) => effects.digests().collect(),
            Stage::Unrecorded(_) => Vec::new(),
        };
        digests.extend(self.restores.iter().flat_map(|it| it.effects.digests()));
        digests
    }
}

impl Effects {
    /// Whether more than empty folders changed.
    pub(crate) fn touches_files(&self) -> bool {
        self.files.iter().any(Change::touches_file) || !self.programs.is_empty()
    }

    /// Each hook and setting that changed, as a user would name it. A `.git` that now points at
    /// another repository counts, since that has hooks and settings of its own.
    pub(crate) fn program_names(&self, root: &Path) -> Vec<String> {
        let is_redirected = |change: &&Change| {
            let was_folder = change
                .path
                .parent()
                .is_some_and(|it| self.lost_repositories.contains(&it));
            change.path.name() == b".git"
                && change.after.is_some()
                && (change.before.is_some() || was_folder)
        };
        let redirected = self
            .files
            .iter()
            .filter(is_redirected)
            .map(|it| it.path.to_string());
        redirected
            .chain(self.programs.iter().flat_map(|it| it.names(root)))
            .collect()
    }

    fn digests(&self) -> impl Iterator<Item = Digest> {
        let hooks = self.programs.iter().flat_map(|it| &it.files);
        self.files.iter().chain(hooks).flat_map(Change::digests)
    }
}
