//! Carries a restore out. If it is cut short, planning and running it again finishes the job.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use super::inspect::Inspector;
use super::save::changed_meanwhile;
use super::step::{Finding, Restore, Step};
use crate::node::are_same;
use crate::record::Keep;
use crate::stamp::Stamp;
use crate::{Content, Error, Node, Tree, TreePath, files};

/// A file is written under this name and then renamed. The name is fixed, so that the next attempt
/// clears away what a killed one left.
pub(super) const TEMPORARY_NAME: &str = ".snapshot-restore.tmp";
const OWNER_MAY_DO_ALL: u32 = 0o700;

impl Tree {
    /// Writes and deletes as `restore` says, and follows no link. Call
    /// [`Tree::save_replaced`] first, or what is replaced is lost.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if a path cannot be written, or has changed since the plan was made. The steps
    /// before it stay done.
    pub fn restore(&self, restore: &Restore) -> Result<(), Error> {
        let mut writer = Writer {
            tree: self,
            folder_modes: BTreeMap::new(),
        };
        let written = writer.run(&restore.steps);
        written.and(writer.set_folder_modes())
    }

    /// Makes a file or link at `path`, where there must be nothing.
    pub(super) fn create(&self, path: &Path, node: Node) -> io::Result<()> {
        let digest = node.content().and_then(Content::in_store);
        let digest = digest.ok_or_else(|| io::Error::other("it is too large or unreadable"))?;
        match node {
            Node::File { mode, .. } => {
                self.store
                    .copy_to(digest, files::create_private_file(path)?)?;
                files::set_mode(path, mode)
            }
            _ => {
                let mut target = Vec::new();
                self.store.copy_to(digest, &mut target)?;
                files::create_link(&target, path)
            }
        }
    }
}

struct Writer<'a> {
    tree: &'a Tree,
    /// The modes that folders get at the end. Until then each can be written to.
    folder_modes: BTreeMap<TreePath, u32>,
}

impl Writer<'_> {
    fn run(&mut self, steps: &[Step]) -> Result<(), Error> {
        let is_folder = |node: Option<Node>| node.is_some_and(|node| node.is_folder());
        // A file is replaced in one step, but a folder only makes way by being removed.
        let must_go = |step: &&Step| {
            step.current.is_some()
                && (step.target.is_none() || is_folder(step.current) != is_folder(step.target))
        };
        for step in steps.iter().rev().filter(must_go) {
            let on_disk = step.path.under(&self.tree.root);
            self.remove(step, &on_disk)
                .map_err(Error::io("delete", &on_disk))?;
        }
        // Those that were in place are looked at again: where letter case does not count,
        // deleting `A` has also deleted `a`.
        for step in steps {
            let on_disk = step.path.under(&self.tree.root);
            self.write(step, &on_disk)
                .map_err(Error::io("restore", &on_disk))?;
        }
        Ok(())
    }

    fn remove(&mut self, step: &Step, on_disk: &Path) -> io::Result<()> {
        let Some(found) = self.look_again(step)? else {
            return Ok(());
        };
        self.open_folders(&step.path)?;
        if !found.is_folder() {
            return files::remove_file(on_disk);
        }
        self.folder_modes.remove(&step.path);
        if on_disk.join(TEMPORARY_NAME).symlink_metadata().is_ok() {
            files::remove_file(&on_disk.join(TEMPORARY_NAME))?;
        }
        fs::remove_dir(on_disk)
    }

    fn write(&mut self, step: &Step, on_disk: &Path) -> io::Result<()> {
        let Some(target) = step.target else {
            return self.remove_temporary_beside(&step.path);
        };
        let found = self.look_again(step)?;
        if let Node::Folder { mode } = target {
            self.open_folders(&step.path)?;
            self.open_folder(&step.path)?;
            self.folder_modes.insert(step.path.clone(), mode);
            return Ok(());
        }
        self.open_folders(&step.path)?;
        let temporary = on_disk.with_file_name(TEMPORARY_NAME);
        files::remove_file(&temporary)?;
        if found.is_some() && step.finding == Finding::AlreadyRestored {
            return Ok(());
        }
        let written = self.tree.create(&temporary, target).and_then(|()| {
            // Windows does not replace a read-only file.
            if cfg!(windows) && matches!(found, Some(Node::File { .. })) {
                files::set_mode(on_disk, 0o644)?;
            }
            fs::rename(&temporary, on_disk)
        });
        written.inspect_err(|_| drop(files::remove_file(&temporary)))
    }

    /// A restore in the other direction may have been killed while it wrote this path.
    fn remove_temporary_beside(&self, path: &TreePath) -> io::Result<()> {
        let temporary = path
            .parent()
            .unwrap_or_default()
            .child(TEMPORARY_NAME.as_bytes());
        match Inspector::new(self.tree).metadata(&temporary) {
            Ok(Some(_)) => files::remove_file(&temporary.under(&self.tree.root)),
            _ => Ok(()),
        }
    }

    /// What is at the step's path. It fails if that is a file which was not saved.
    fn look_again(&self, step: &Step) -> io::Result<Option<Node>> {
        let found = Inspector::new(self.tree).node(&step.path, Keep::No);
        let found = found.map_err(io::Error::other)?;
        let is_saved = match (found.and_then(|node| node.content()), step.current) {
            (None, _) => true,
            (Some(Content::TooLarge { size, .. }), Some(saved)) => {
                let copy = saved.content().and_then(Content::in_store);
                let copy = copy.map(|digest| self.tree.store.open(digest)?.metadata());
                are_same(found, step.current)
                    || copy.transpose()?.is_some_and(|it| it.len() == size)
            }
            _ => are_same(found, step.current),
        };
        is_saved.then_some(found).ok_or_else(changed_meanwhile)
    }

    /// Makes sure that the way to `path` leads through real folders, of which the last is writable.
    fn open_folders(&mut self, path: &TreePath) -> io::Result<()> {
        let mut way: Vec<TreePath> = path.ancestors().collect();
        while let Some(folder) = way.pop() {
            let on_disk = folder.under(&self.tree.root);
            let is_real = on_disk.symlink_metadata().is_ok_and(|it| it.is_dir());
            if way.is_empty() || !is_real {
                self.open_folder(&folder)?;
            }
        }
        Ok(())
    }

    /// Makes the folder if it is missing, and writable if it is not.
    fn open_folder(&mut self, folder: &TreePath) -> io::Result<()> {
        let on_disk = folder.under(&self.tree.root);
        let metadata = match folder.is_root() {
            true => fs::metadata(&on_disk),
            false => fs::symlink_metadata(&on_disk),
        };
        match metadata {
            Err(error) if files::is_absent(&error) => fs::create_dir(on_disk),
            Err(error) => Err(error),
            Ok(metadata) if metadata.is_file() || metadata.is_symlink() => Err(changed_meanwhile()),
            // A pipe or a socket holds nothing to lose.
            Ok(metadata) if !metadata.is_dir() => {
                fs::remove_file(&on_disk).and_then(|()| fs::create_dir(&on_disk))
            }
            Ok(metadata) => {
                let mode = Stamp::of(&metadata).mode;
                if mode & OWNER_MAY_DO_ALL != OWNER_MAY_DO_ALL {
                    self.folder_modes.entry(folder.clone()).or_insert(mode);
                    files::set_mode(&on_disk, mode | OWNER_MAY_DO_ALL)?;
                }
                Ok(())
            }
        }
    }

    fn set_folder_modes(&self) -> Result<(), Error> {
        let mut inspector = Inspector::new(self.tree);
        for (folder, &mode) in self.folder_modes.iter().rev() {
            let on_disk = folder.under(&self.tree.root);
            if inspector.is_real_folder(folder).unwrap_or(false) {
                files::set_mode(&on_disk, mode).map_err(Error::io("restore", &on_disk))?;
            }
        }
        Ok(())
    }
}
