//! The hooks and settings of a repository, which the user's next `git` command would run.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use junie_snapshot::git::Repository;
use junie_snapshot::{Change, Digest, Error, Node, Provenance, Snapshot, Tree, TreePath};
use serde::{Deserialize, Serialize};

use super::settings::{SettingChange, Settings};
use crate::archive::{Archive, paths_in};
use crate::checkout;

/// `commondir` makes Git take its hooks and settings from another folder.
const WATCHED: [&str; 2] = ["hooks", "commondir"];
const CONFIG_FILES: [&str; 2] = ["config", "config.worktree"];
/// Hooks can call helpers in folders of their own, but not this many.
const MAX_FILES: usize = 2000;

/// What one of a repository's folders, such as `.git`, has that runs programs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Programs {
    /// Not a `PathBuf`, which JSON takes only if it is UTF-8.
    folder: OsString,
    files: BTreeMap<TreePath, Node>,
    settings: [Settings; CONFIG_FILES.len()],
}

/// How that changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProgramChanges {
    pub(crate) folder: OsString,
    /// Relative to the folder.
    pub(crate) files: Vec<Change>,
    pub(crate) settings: Vec<SettingChange>,
}

impl Programs {
    pub(super) fn of_all(
        repositories: &[Repository],
        archive: &Archive,
    ) -> Result<Vec<Self>, Error> {
        let folders = repositories
            .iter()
            .flat_map(|it| [&it.common_dir, &it.git_dir]);
        let folders: BTreeSet<&PathBuf> = folders.collect();
        folders
            .into_iter()
            .map(|folder| Self::of(folder, archive))
            .collect()
    }

    fn of(folder: &Path, archive: &Archive) -> Result<Self, Error> {
        Ok(Self {
            folder: folder.into(),
            files: watched_files(&archive.tree(folder, &[]))?,
            settings: CONFIG_FILES.map(|name| Settings::read(&folder.join(name), archive)),
        })
    }

    fn none(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            files: BTreeMap::new(),
            settings: Default::default(),
        }
    }

    pub(super) fn digests(&self) -> impl Iterator<Item = Digest> {
        self.files
            .values()
            .filter_map(|node| node.content()?.in_store())
    }

    fn changes_to(&self, later: &Self) -> Option<ProgramChanges> {
        let paths: BTreeSet<&TreePath> = self.files.keys().chain(later.files.keys()).collect();
        let change = |path: &TreePath| Change {
            path: path.clone(),
            before: self.files.get(path).copied(),
            after: later.files.get(path).copied(),
            origin: None,
        };
        let files: Vec<Change> = paths
            .into_iter()
            .map(change)
            .filter(|it| it.before != it.after)
            .collect();
        let settings: Vec<SettingChange> =
            (self.settings.iter().zip(&later.settings).zip(CONFIG_FILES))
                .flat_map(|((before, after), file)| before.changes_to(after, file))
                .collect();
        let has_changed = files.iter().any(Change::touches_file) || !settings.is_empty();
        has_changed.then(|| ProgramChanges {
            folder: self.folder.clone(),
            files,
            settings,
        })
    }
}

fn watched_files(tree: &Tree) -> Result<BTreeMap<TreePath, Node>, Error> {
    let mut files = BTreeMap::new();
    // Breadth first, so that the hooks themselves come before any limit.
    let mut level: Vec<TreePath> = WATCHED.into_iter().filter_map(TreePath::new).collect();
    while !level.is_empty() && files.len() < MAX_FILES {
        for path in std::mem::take(&mut level) {
            let Some(node) = tree.record_path(&path)? else {
                continue;
            };
            if node.is_folder() {
                let inner = paths_in(&path.under(&tree.root))
                    .filter_map(|it| TreePath::below(&tree.root, &it));
                let is_plain = |it: &TreePath| tree.secrets.redact(it.as_bytes()).is_none();
                level.extend(inner.filter(|it| !it.name().ends_with(b".sample") && is_plain(it)));
            }
            files.insert(path, node);
        }
    }
    Ok(files)
}

impl ProgramChanges {
    /// The changes in the repositories of `start`, and in those that were created since.
    pub(crate) fn since(
        start: &[Programs],
        archive: &Archive,
        root: &Path,
        [before, after]: [&Snapshot; 2],
    ) -> Result<Vec<Self>, Error> {
        // A new `.git` file can point at any repository of the user's, whose hooks are not the turn's.
        let was_created = |git_dir: &PathBuf| {
            let path = TreePath::below(root, git_dir).zip(git_dir.metadata().ok());
            path.is_some_and(|(path, it)| before.provenance(&path, &it) == Provenance::Created)
        };
        let created: Vec<Programs> = (after.repositories().iter())
            .filter_map(|top| Some(Repository::at(&top.under(root))?.common_dir))
            .filter(|git_dir| start.iter().all(|it| it.folder != *git_dir) && was_created(git_dir))
            .map(|git_dir| Programs::none(&git_dir))
            .collect();
        let mut changes = Vec::new();
        for earlier in start.iter().chain(&created) {
            let folder = Path::new(&earlier.folder);
            if checkout::is_in_place(folder) {
                changes.extend(earlier.changes_to(&Programs::of(folder, archive)?));
            }
        }
        Ok(changes)
    }

    /// Each hook and setting, as a user would name it.
    pub(crate) fn names(&self, root: &Path) -> Vec<String> {
        let files = self.files.iter().filter(|change| change.touches_file());
        let files = files.map(|change| self.file_name(&change.path.to_string(), root));
        files
            .chain(self.settings.iter().map(|it| self.setting_name(it, root)))
            .collect()
    }

    pub(crate) fn file_name(&self, file: &str, root: &Path) -> String {
        let folder = Path::new(&self.folder);
        match TreePath::below(root, folder) {
            Some(inner) => format!("{inner}/{file}"),
            None => folder.join(file).display().to_string(),
        }
    }

    pub(crate) fn setting_name(&self, setting: &SettingChange, root: &Path) -> String {
        format!("{} in {}", setting.key, self.file_name(&setting.file, root))
    }
}
