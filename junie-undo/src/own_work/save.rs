//! The question, and the copies that are made before the command runs.

use std::path::{Path, PathBuf};

use super::discard::Discard;
use crate::{Error, Recording};

impl Recording {
    /// Whether `discard` would destroy something, and all of that was made in this turn.
    pub fn is_own_work(&self, discard: &Discard) -> bool {
        self.own_work(discard).is_some()
    }

    /// Saves what `discard` would destroy, since the user's edits during a turn look like the
    /// agent's. It gives a folder of plain copies, laid out like the checkout. `None` if
    /// [not all of it is the turn's](Recording::is_own_work), in which case nothing is saved.
    ///
    /// # Errors
    ///
    /// [`Error::Files`] if a file cannot be saved.
    pub fn save_own_work(&self, discard: &Discard) -> Result<Option<PathBuf>, Error> {
        let Some(paths) = self.own_work(discard) else {
            return Ok(None);
        };
        let _contents = self.timeline.archive.use_contents()?;
        let folder = self.timeline.next_saved(self.record.position, "discarded");
        junie_snapshot::create_private_folder(&folder)
            .map_err(junie_snapshot::Error::io("make", &folder))?;
        self.tree.save_copies(&Vec::from_iter(paths), &folder)?;
        Ok(Some(folder))
    }

    /// The folder that is recorded: the top of the checkout.
    pub fn root(&self) -> &Path {
        &self.record.root
    }
}
