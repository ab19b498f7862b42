//! Lets one installer work while the others wait.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::Error;
use crate::layout::{beside, create_dir, remove_dir};

const POLL: Duration = Duration::from_millis(100);
const STALE_AFTER: Duration = Duration::from_secs(30);
const OWNER_FILE: &str = ".oneworks-lock.json";

/// An OS lock, which a crash frees at once.
pub(crate) struct OsLock(File);

impl OsLock {
    pub(crate) async fn acquire(target: &Path, on_wait: impl Fn()) -> Result<Self, Error> {
        create_dir(target.parent().unwrap_or(target))?;
        let path = beside(target, ".flock");
        let file = File::create(&path).map_err(Error::io(&path))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::WouldBlock) => on_wait(),
                Err(TryLockError::Error(cause)) => return Err(Error::io(&path)(cause)),
            }
            tokio::time::sleep(POLL).await;
        }
    }
}

impl Drop for OsLock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// One Works' lock on an npm prefix: a folder, with its owner in a file.
pub(crate) struct FolderLock {
    folder: PathBuf,
    /// Keeps two of our own installers from both breaking one stale lock.
    _own: OsLock,
}

impl FolderLock {
    pub(crate) async fn acquire(prefix: &Path, on_wait: impl Fn()) -> Result<Self, Error> {
        let own = OsLock::acquire(prefix, &on_wait).await?;
        let folder = beside(prefix, ".lock");
        loop {
            match fs::create_dir(&folder) {
                Ok(()) => break,
                Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => {
                    return Err(Error::io(&folder)(cause));
                }
                Err(_) if is_stale(&folder) => remove_dir(&folder)?,
                Err(_) => {
                    on_wait();
                    tokio::time::sleep(POLL).await;
                }
            }
        }
        let lock = Self { folder, _own: own };
        let owner = json!({ "createdAt": epoch_millis(), "pid": std::process::id() });
        fs::write(lock.folder.join(OWNER_FILE), owner.to_string())
            .map_err(Error::io(&lock.folder))?;
        Ok(lock)
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = remove_dir(&self.folder);
    }
}

pub(crate) fn epoch_millis() -> u64 {
    let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    elapsed.as_millis().try_into().unwrap_or(u64::MAX)
}

fn is_stale(folder: &Path) -> bool {
    let owner = fs::read(folder.join(OWNER_FILE))
        .ok()
        .and_then(|json| serde_json::from_slice::<Value>(&json).ok());
    let owner = owner.unwrap_or_default();
    let age = match owner["createdAt"].as_u64() {
        Some(created) => Some(Duration::from_millis(
            epoch_millis().saturating_sub(created),
        )),
        None => fs::metadata(folder)
            .ok()
            .and_then(|metadata| metadata.modified().ok()?.elapsed().ok()),
    };
    let pid = owner["pid"]
        .as_u64()
        .and_then(|pid| u32::try_from(pid).ok());
    age >= Some(STALE_AFTER) && !pid.is_some_and(junie_process::is_alive)
}
