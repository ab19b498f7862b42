//! When a session is cleaned, and how much of it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use junie_scrub::KnownSecrets;

use super::{leftovers, mask};
use crate::files::{self, Durability};
use crate::{Error, SessionDir, SessionLock};

impl SessionLock {
    /// Does the clean-up of a turn whose adapter was killed, without waiting for the next turn.
    pub fn recover(&self, secrets: &KnownSecrets) -> Result<(), Error> {
        recover(&self.dir, secrets)?;
        files::remove(&self.dir.assets("mcp"))
    }
}

pub(crate) fn mark_unclean(dir: &SessionDir) -> Result<(), Error> {
    files::write(&unclean_mark(dir), "", Durability::Scratch)
}

/// Removes `mcp.json` and masks `secrets` in the files that Junie changed.
pub(crate) fn after_turn(dir: &SessionDir, secrets: &KnownSecrets) -> Result<(), Error> {
    let removed = files::remove(&dir.assets("mcp"));
    let changed = mask::changed_files(dir, modified(&unclean_mark(dir)))?;
    mask::all(&changed, secrets)?;
    removed?;
    files::remove(&unclean_mark(dir))
}

/// It exists from a turn's start to the end of its clean-up, and dates that start.
fn unclean_mark(dir: &SessionDir) -> PathBuf {
    dir.root().join("unclean")
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata()
        .and_then(|metadata| metadata.modified())
        .ok()
}

/// Masks what a killed adapter left, or one that does not clean up and ran the turns since ours.
pub(crate) fn recover(dir: &SessionDir, secrets: &KnownSecrets) -> Result<(), Error> {
    // Only our own clean-up removes the folder of `mcp.json`.
    if !unclean_mark(dir).exists() && !dir.assets("mcp").exists() && dir.last_turn_file().exists() {
        return Ok(());
    }
    let files = mask::changed_files(dir, modified(&dir.last_turn_file()))?;
    mask::all(&files, &secrets.union(&leftovers::logged_keys(&files)))
}
