//! Keeps turns, restores and clean-ups out of each other's way, across processes.
//!
//! The locks are the operating system's, so a crash frees them.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use junie_snapshot::{Error, create_private_folder};
use serde::{Deserialize, Serialize};

use crate::archive::{Archive, file_name, paths_in};
use crate::checkout;

/// Held while a turn announces itself, and for the whole of a restore. So no turn starts meanwhile.
const STARTS: &str = "starts.lock";
/// Shared by all who add contents or read them. A clean-up needs it alone.
const CONTENTS: &str = "contents.lock";

/// Unlocks explicitly, because a child that is being started holds a copy of the file for a moment.
#[derive(Debug)]
pub(crate) struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// What a running turn tells the others.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Running {
    pub(crate) session: String,
    pub(crate) root: PathBuf,
    pub(crate) can_write: bool,
    /// Which of its session's records is the turn's.
    pub(crate) position: u64,
}

/// Says that a turn is running, until it is dropped or its process dies.
#[derive(Debug)]
pub(crate) struct Announcement {
    file: PathBuf,
    _lock: Lock,
}

impl Drop for Announcement {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.file);
    }
}

impl Archive {
    pub(crate) fn hold_starts(&self) -> Result<Lock, Error> {
        lock(&self.folder.join(STARTS), File::lock)
    }

    pub(crate) fn use_contents(&self) -> Result<Lock, Error> {
        lock(&self.folder.join(CONTENTS), File::lock_shared)
    }

    pub(crate) fn own_contents(&self) -> Result<Lock, Error> {
        lock(&self.folder.join(CONTENTS), File::lock)
    }

    pub(crate) fn try_own_contents(&self) -> Option<Lock> {
        lock(&self.folder.join(CONTENTS), |file| Ok(file.try_lock()?)).ok()
    }

    pub(crate) fn announce(&self, turn: &Running, _starts: &Lock) -> Result<Announcement, Error> {
        let file = self.running().join(file_name(turn.session.as_bytes()));
        // Shared, since Windows lets nobody read a file that is locked exclusively.
        let write_and_lock = |mut file: &File| {
            file.set_len(0)?;
            file.write_all(&serde_json::to_vec(turn)?)?;
            file.lock_shared()
        };
        let _lock = lock(&file, write_and_lock)?;
        Ok(Announcement { file, _lock })
    }

    /// The turns that are running in, above or below `root`.
    pub(crate) fn running_around(&self, root: &Path, _starts: &Lock) -> Vec<Running> {
        let read = |path: PathBuf| {
            let file = File::open(&path).ok()?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => serde_json::from_slice(&fs::read(path).ok()?).ok(),
                _ => {
                    drop(Lock(file));
                    let _ = fs::remove_file(path);
                    None
                }
            }
        };
        paths_in(&self.running())
            .filter_map(read)
            .filter(|turn: &Running| checkout::overlap(&turn.root, root))
            .collect()
    }

    /// Whether a turn of this session may be running.
    pub(crate) fn is_announced(&self, session: &str) -> bool {
        self.running().join(file_name(session.as_bytes())).exists()
    }

    fn running(&self) -> PathBuf {
        self.folder.join("running")
    }
}

fn lock(path: &Path, take: impl FnOnce(&File) -> std::io::Result<()>) -> Result<Lock, Error> {
    let open_and_take = || {
        create_private_folder(path.parent().unwrap_or(path))?;
        let mut options = File::options();
        let file = options
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        take(&file)?;
        Ok(Lock(file))
    };
    open_and_take().map_err(Error::io("lock", path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_ends_although_a_copy_of_its_file_is_still_open() {
        let state = tempfile::tempdir().unwrap();
        let archive = Archive::at(state.path());
        let lock = archive.own_contents().unwrap();
        let _copy = lock.0.try_clone().unwrap();
        assert!(archive.try_own_contents().is_none());
        drop(lock);
        assert!(archive.try_own_contents().is_some());
    }
}
