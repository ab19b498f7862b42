//! Gives the policy the facts by which Junie may discard its own work.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use junie_policy::{Discard, OwnWork, RevertFrom};
use junie_undo::Recording;

pub(super) struct TurnsWork(pub(super) Arc<Recording>);

impl OwnWork for TurnsWork {
    fn is_own(&self, discard: &Discard) -> bool {
        self.0.is_own_work(&translated(discard))
    }

    fn save(&self, discard: &Discard) -> Result<String, String> {
        let saved = self.0.save_own_work(&translated(discard));
        let saved = saved.map_err(|error| error.to_string())?;
        let folder = saved.ok_or("the files have changed since they were looked at")?;
        Ok(format!(
            "To get the files back, copy them from {} to {}.",
            folder.display(),
            self.0.root().display()
        ))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        names.collect()
    }
}

fn translated(discard: &Discard) -> junie_undo::Discard {
    match discard.clone() {
        Discard::Delete(paths) => junie_undo::Discard::Delete(paths),
        Discard::Revert { paths, from } => match from {
            RevertFrom::Index => junie_undo::Discard::RevertToIndex(paths),
            RevertFrom::Head => junie_undo::Discard::RevertToHead(paths),
        },
        Discard::Clean { paths, ignored } => junie_undo::Discard::Clean { paths, ignored },
        Discard::ResetHard { dir } => junie_undo::Discard::ResetHard(dir),
    }
}
