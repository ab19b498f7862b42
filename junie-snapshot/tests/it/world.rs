use std::cell::Cell;
use std::path::{Path, PathBuf};

pub(crate) use junie_fixtures::tree::{Scratch, git};
use junie_snapshot::{Change, Restore, Snapshot, Store, Tree, compare, file_diffs};

pub(crate) struct World {
    pub(crate) project: Scratch,
    pub(crate) state: Scratch,
    pub(crate) tree: Tree,
    restores: Cell<usize>,
}

impl World {
    pub(crate) fn new(setup: &str) -> Self {
        let (project, state) = (Scratch::new(), Scratch::new());
        project.sh(setup);
        Self {
            tree: Tree::new(project.path(), Store::at(state.path().join("contents"))),
            project,
            state,
            restores: Cell::new(0),
        }
    }

    pub(crate) fn root(&self) -> &Path {
        self.project.path()
    }

    pub(crate) fn around(&self, work: impl FnOnce()) -> (Snapshot, Snapshot) {
        junie_fixtures::tree::next_tick();
        let before = self.tree.snapshot(None).unwrap();
        work();
        let after = self.tree.snapshot_after(&before).unwrap();
        (before, after)
    }

    pub(crate) fn changes(&self, script: &str) -> Vec<Change> {
        let (before, after) = self.around(|| drop(self.project.sh(script)));
        compare(&before, &after)
    }

    pub(crate) fn take_back(&self, changes: &[Change]) -> Restore {
        let mut restore = self.tree.plan_restore(changes).unwrap();
        self.restores.set(self.restores.get() + 1);
        self.tree
            .save_replaced(&mut restore, &self.copies())
            .unwrap();
        self.tree.restore(&restore).unwrap();
        restore
    }

    /// Where the last restore saved what it replaced.
    pub(crate) fn copies(&self) -> PathBuf {
        self.state.path().join(self.restores.get().to_string())
    }

    pub(crate) fn patch(&self, changes: &[Change]) -> Vec<u8> {
        let Tree { store, secrets, .. } = &self.tree;
        let files = file_diffs(changes).into_iter();
        files
            .flat_map(|file| file.patch(store, &**secrets).unwrap())
            .collect()
    }

    pub(crate) fn recorded_files(&self) -> Vec<String> {
        let snapshot = self.tree.snapshot(None).unwrap();
        let files = snapshot.nodes().filter(|(_, node)| !node.is_folder());
        files.map(|(path, _)| path.to_string()).collect()
    }
}

pub(crate) fn paths(changes: &[Change]) -> Vec<String> {
    changes.iter().map(|it| it.path.to_string()).collect()
}

pub(crate) fn left_alone(restore: &Restore) -> Vec<String> {
    let named = restore.left_alone.iter();
    named
        .map(|(path, why)| format!("{path}: {why:?}"))
        .collect()
}
