//! One turn per session at a time, across processes.
//!
//! A [`SessionLock`] is three file locks, which tell apart who is in the way:
//!
//! | Lock | Held by | One who finds it taken |
//! |---|---|---|
//! | owner | the adapter alone | is refused: a turn is running |
//! | janitor | the adapter and its janitor | waits: the adapter has died, and is being cleaned up after |
//! | session | both, and adapters of version 0.1.0, which know no other | is refused |

use std::fs::{self, File, TryLockError};
use std::io::PipeWriter;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};

use junie_env::files::{self, FileError};

use crate::error::Error;
use crate::session::StoredSession;

/// A killed process takes a moment to lose its locks.
const DYING_OWNER_WAIT: Duration = Duration::from_millis(100);
const JANITOR_WAIT: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(10);

/// The sole right to change a session. The OS frees it when its process dies, or, if that has a
/// [`Janitor`](crate::Janitor), when the janitor has finished.
#[derive(Debug)]
pub struct SessionLock {
    pub(crate) dir: StoredSession,
    // These are dropped in this order, the reverse of their taking.
    pub(crate) janitor: Option<JanitorProcess>,
    pub(crate) session_lock: FileLock,
    pub(crate) janitor_lock: FileLock,
    _owner_lock: FileLock,
}

impl StoredSession {
    /// Takes the lock. It blocks while a janitor cleans up after a killed adapter.
    ///
    /// # Errors
    ///
    /// [`Error::SessionBusy`] within 100 ms if a turn is running, or after a minute of waiting
    /// for a janitor. [`Error::Io`] if a lock file cannot be made or locked.
    pub fn lock(&self) -> Result<SessionLock, Error> {
        let owner_lock = FileLock::take(&self.lock_file_in("owner-locks"), DYING_OWNER_WAIT)?;
        let janitor_lock = FileLock::take(&self.lock_file_in("janitor-locks"), JANITOR_WAIT)?;
        Ok(SessionLock {
            dir: self.clone(),
            janitor: None,
            session_lock: FileLock::take(&self.lock_file(), DYING_OWNER_WAIT)?,
            janitor_lock,
            _owner_lock: owner_lock,
        })
    }

    /// For a janitor that could not inherit its locks.
    #[cfg(windows)]
    pub(crate) fn lock_as_janitor(&self) -> Result<[FileLock; 2], Error> {
        let janitor = FileLock::take(&self.lock_file_in("janitor-locks"), DYING_OWNER_WAIT)?;
        Ok([
            FileLock::take(&self.lock_file(), DYING_OWNER_WAIT)?,
            janitor,
        ])
    }

    /// The lock that every release takes.
    pub(crate) fn lock_file(&self) -> PathBuf {
        self.lock_file_in("locks")
    }

    /// Outside the root, so that removing a session cannot free its lock.
    fn lock_file_in(&self, folder: &str) -> PathBuf {
        let sessions = junie_env::SessionDir::parent_folder(self.project_home());
        sessions.with_file_name(folder).join(self.segment())
    }
}

impl SessionLock {
    /// Deletes the session's id and folder. Of a link in it, only the link goes.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if something cannot be deleted, such as another user's folder.
    pub fn remove_session(self) -> Result<(), Error> {
        let id_file = self.dir.id_file();
        files::remove(&id_file)?;
        for folder in id_file.ancestors().skip(1).take(2) {
            // This fails, as it should, where the host keeps files of its own.
            let _ = fs::remove_dir(folder);
        }
        Ok(files::remove(&self.dir.root())?)
    }
}

/// On Unix, a process that inherits the handle shares the lock.
#[derive(Debug)]
pub(crate) struct FileLock(pub(crate) File);

impl FileLock {
    fn take(path: &Path, patience: Duration) -> Result<Self, Error> {
        files::create_dir(path.parent().unwrap_or(path))?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options
            .create(true)
            .write(true)
            .open(path)
            .map_err(FileError::of("create", path))?;
        let give_up = Instant::now() + patience;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::WouldBlock) if Instant::now() < give_up => thread::sleep(POLL),
                Err(TryLockError::WouldBlock) => return Err(Error::SessionBusy),
                Err(TryLockError::Error(cause)) => {
                    return Err(FileError::of("lock", path)(cause).into());
                }
            }
        }
    }
}

impl Drop for FileLock {
    /// Closing is not enough: a child that another thread is starting has a copy of the handle.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// A janitor that is still waiting. Dropping it dismisses it.
#[derive(Debug)]
pub(crate) struct JanitorProcess {
    pub(crate) process: Child,
    /// Its closing is the order to begin, so it stays open until the process is dead.
    pub(crate) _pipe: PipeWriter,
}

impl Drop for JanitorProcess {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
