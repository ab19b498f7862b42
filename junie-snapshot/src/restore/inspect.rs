//! Looks at single paths of a tree, through no link.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;

use crate::record::{Keep, Withheld};
use crate::stamp::Stamp;
use crate::{Content, Error, Node, Tree, TreePath, files};

/// Remembers which folders are real ones, so make a new one after changing any.
pub(super) struct Inspector<'a> {
    tree: &'a Tree,
    real_folders: HashMap<TreePath, bool>,
}

impl<'a> Inspector<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            real_folders: HashMap::new(),
        }
    }

    /// What lies behind a link is not in the tree, so it is `None`.
    pub(super) fn metadata(&mut self, path: &TreePath) -> io::Result<Option<Metadata>> {
        if let Some(parent) = path.parent()
            && !self.is_real_folder(&parent)?
        {
            return Ok(None);
        }
        match fs::symlink_metadata(path.under(&self.tree.root)) {
            Err(error) if files::is_absent(&error) => Ok(None),
            metadata => metadata.map(Some),
        }
    }

    pub(super) fn is_real_folder(&mut self, folder: &TreePath) -> io::Result<bool> {
        if let Some(&known) = self.real_folders.get(folder) {
            return Ok(known);
        }
        let is_real = folder.is_root() || self.metadata(folder)?.is_some_and(|it| it.is_dir());
        self.real_folders.insert(folder.clone(), is_real);
        Ok(is_real)
    }

    pub(super) fn node(&mut self, path: &TreePath, keep: Keep) -> Result<Option<Node>, Error> {
        let metadata = match self.metadata(path) {
            Ok(Some(metadata)) => metadata,
            Ok(None) => return Ok(None),
            Err(_) => {
                let content = Content::Unreadable { changed: 0 };
                return Ok(Some(Node::File { mode: 0, content }));
            }
        };
        let stamp = Stamp::of(&metadata);
        if metadata.is_dir() {
            return Ok(Some(Node::Folder { mode: stamp.mode }));
        }
        if !metadata.is_file() && !metadata.is_symlink() {
            return Ok(None);
        }
        let on_disk = path.under(&self.tree.root);
        let read = self.tree.read_node(
            &on_disk,
            metadata.is_symlink(),
            stamp,
            keep,
            &Withheld::default(),
        );
        Ok(Some(read?.0))
    }
}

impl Tree {
    /// Like [`Tree::inspect`], and stores the content.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the store cannot be written.
    pub fn record_path(&self, path: &TreePath) -> Result<Option<Node>, Error> {
        Inspector::new(self).node(path, Keep::Yes)
    }

    /// What is at `path` now, whether it is ignored or not. Its content is not stored. A path that
    /// leads through a link has nothing.
    pub fn inspect(&self, path: &TreePath) -> Option<Node> {
        // Only writing to the store can fail.
        Inspector::new(self).node(path, Keep::No).ok()?
    }
}
