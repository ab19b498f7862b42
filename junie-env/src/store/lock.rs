//! One turn per session at a time, across processes.

use std::fs::{self, File, TryLockError};

use crate::{Error, SessionDir, files};

/// The sole right to change a session. The OS frees it when its process dies.
#[derive(Debug)]
pub struct SessionLock {
    pub(crate) dir: SessionDir,
    file: File,
}

impl SessionDir {
    /// Takes the lock, or fails at once with [`Error::SessionBusy`].
    pub fn lock(&self) -> Result<SessionLock, Error> {
        let path = self.lock_file();
        files::create_dir(path.parent().unwrap_or(&self.caches))?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options
            .create(true)
            .write(true)
            .open(&path)
            .map_err(Error::io("create", &path))?;
        match file.try_lock() {
            Ok(()) => Ok(SessionLock {
                dir: self.clone(),
                file,
            }),
            Err(TryLockError::WouldBlock) => Err(Error::SessionBusy),
            Err(TryLockError::Error(cause)) => Err(Error::io("lock", &path)(cause)),
        }
    }
}

impl SessionLock {
    /// Deletes the session's id and folder.
    pub fn remove_session(self) -> Result<(), Error> {
        let id_file = self.dir.id_file();
        files::remove(&id_file)?;
        for folder in id_file.ancestors().skip(1).take(2) {
            // This fails, as it should, where the host keeps files of its own.
            let _ = fs::remove_dir(folder);
        }
        files::remove(&self.dir.root())
    }
}

impl Drop for SessionLock {
    /// Closing is not enough: a child that another thread is starting has a copy of the handle.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}
