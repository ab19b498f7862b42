//! Saves files before they are replaced.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::inspect::Inspector;
use super::step::{Finding, Restore};
use crate::node::are_same;
use crate::record::Keep;
use crate::{Content, Error, Node, Tree, TreePath, files};

impl Tree {
    /// Saves each file that `restore` will replace or delete: in the store, and as a plain copy
    /// below the new folder `copies`. A secret is left out of both. It returns once the copies are
    /// on the disk.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if a file cannot be saved, or has changed since the plan was made.
    pub fn save_replaced(&self, restore: &mut Restore, copies: &Path) -> Result<(), Error> {
        let mut inspector = Inspector::new(self);
        let mut saved = Vec::new();
        for step in &mut restore.steps {
            let Some(planned) = step.current.filter(|node| !node.is_folder()) else {
                continue;
            };
            if step.finding != Finding::AlreadyRestored {
                let node = self.save_planned(&mut inspector, &step.path, planned)?;
                step.current = Some(node);
                saved.push((&step.path, node));
            }
        }
        // All are written first, so that the disk can take them together.
        for copy in self.write_copies(&saved, copies)? {
            // Windows syncs only a file that is open for writing, which a read-only one cannot be.
            let opened = File::options().read(true).write(cfg!(windows)).open(&copy);
            let synced = opened.and_then(|file| file.sync_all());
            if cfg!(unix) {
                synced.map_err(Error::io("write", &copy))?;
            }
        }
        Ok(())
    }

    /// Saves the files and links at `paths`, ignored or not, as plain copies below the new folder
    /// `copies`. A secret is left out.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if one cannot be saved, which includes one that is past the size limit.
    pub fn save_copies(&self, paths: &[TreePath], copies: &Path) -> Result<(), Error> {
        let mut inspector = Inspector::new(self);
        let mut saved = Vec::new();
        for path in paths {
            let node = inspector.node(path, Keep::Yes)?;
            saved.extend(node.filter(|it| !it.is_folder()).map(|node| (path, node)));
        }
        self.write_copies(&saved, copies).map(drop)
    }

    fn save_planned(
        &self,
        inspector: &mut Inspector<'_>,
        path: &TreePath,
        planned: Node,
    ) -> Result<Node, Error> {
        let on_disk = path.under(&self.root);
        // Storing it again could store a secret that is not known now.
        if let Some(Content::Redacted { copy, .. }) = planned.content()
            && self.store.open(copy).is_ok()
        {
            return Ok(planned);
        }
        let found = inspector.node(path, Keep::Yes)?;
        let is_as_planned = are_same(found, Some(planned));
        let saved = match found {
            Some(node) if matches!(node.content(), Some(Content::TooLarge { .. })) => {
                let digest = files::open_regular(&on_disk).and_then(|it| self.store.put_stream(it));
                Some(node.holding(Content::Stored(
                    digest.map_err(Error::io("save", &on_disk))?,
                )))
            }
            found => found,
        };
        saved
            .filter(|saved| is_as_planned || saved.is_same_as(&planned))
            .ok_or_else(|| Error::io("save", &on_disk)(changed_meanwhile()))
    }

    /// Gives the copies that are regular files.
    fn write_copies(
        &self,
        saved: &[(&TreePath, Node)],
        folder: &Path,
    ) -> Result<Vec<PathBuf>, Error> {
        let mut written = Vec::new();
        for &(path, node) in saved {
            let copy = path.under(folder);
            files::create_private_folder(copy.parent().unwrap_or(folder))
                .and_then(|()| self.create(&copy, node))
                .map_err(Error::io("write", &copy))?;
            if matches!(node, Node::File { .. }) {
                written.push(copy);
            }
        }
        Ok(written)
    }
}

pub(super) fn changed_meanwhile() -> io::Error {
    io::Error::other("another program is changing it")
}
