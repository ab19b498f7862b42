//! Readies a session's folders for a turn, and takes the secrets out of them afterwards.

use std::path::{Path, PathBuf};

use junie_env::files::{self, Durability, FileError};
use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrub};
use serde_json::json;

use crate::cleanup::ClockWatch;
use crate::lock::SessionLock;
use crate::session::{LastTurn, StoredSession};
use crate::{cleanup, folders};

/// A locked session whose folders are ready for a turn. Dropping it cleans up, as best it can.
#[derive(Debug)]
pub struct OpenTurn {
    /// What had to be mended on the way.
    pub warnings: Vec<Problem>,
    /// `None` once they have been masked.
    secrets: Option<KnownSecrets>,
    temp_dir: Option<PathBuf>,
    clock: ClockWatch,
    lock: SessionLock,
}

impl SessionLock {
    /// Cleans up after any turn that could not, and makes the session's folders. Call it before
    /// anything else is written there, since it removes the links that a write would follow.
    ///
    /// # Errors
    ///
    /// If a folder cannot be made or cleaned.
    pub fn open_turn(self, project: &Path, secrets: &KnownSecrets) -> Result<OpenTurn, FileError> {
        let dir = &self.dir;
        let mut warnings = folders::remove_links(dir)?;
        for warning in &mut warnings {
            warning.message = secrets.scrub(&warning.message).into_owned();
        }
        let clock = ClockWatch::start();
        cleanup::recover(dir, secrets, clock)?;
        for folder in [dir.home(), dir.data(), dir.cache()] {
            folders::ensure(&folder)?;
        }
        note_turn(dir, project, secrets)?;
        cleanup::mark_unclean(dir)?;
        Ok(OpenTurn {
            warnings,
            secrets: Some(secrets.clone()),
            temp_dir: None,
            clock,
            lock: self,
        })
    }
}

impl OpenTurn {
    /// Removes what an earlier turn has left at `folder`, and has the clean-up remove it again.
    ///
    /// # Errors
    ///
    /// If it cannot be removed.
    pub fn adopt_temp_dir(&mut self, folder: &Path) -> Result<(), FileError> {
        self.temp_dir = Some(folder.to_owned());
        files::remove(folder)
    }

    /// Removes `mcp.json` and the temporary files, and masks the secrets in the files that Junie changed.
    /// Call it when Junie has gone. The lock is held until the value is dropped.
    ///
    /// # Errors
    ///
    /// If a file cannot be removed or masked. The next turn then tries again.
    pub fn clean_up(&mut self) -> Result<(), FileError> {
        let Some(secrets) = self.secrets.take() else {
            return Ok(());
        };
        let removed = self.temp_dir.as_deref().map_or(Ok(()), files::remove);
        cleanup::after_turn(&self.lock.dir, &secrets, self.clock).and(removed)
    }

    /// Tells the janitor that nothing is left to clean up. Dropping the value does that too, but
    /// must then wait for the janitor to end.
    pub fn dismiss_janitor(&mut self) {
        if let Some(janitor) = &mut self.lock.janitor {
            let _ = janitor.process.kill();
        }
    }
}

impl Drop for OpenTurn {
    fn drop(&mut self) {
        // After a failure the mark stays, so the next turn tries again.
        let _ = self.clean_up();
    }
}

fn note_turn(dir: &StoredSession, project: &Path, secrets: &KnownSecrets) -> Result<(), FileError> {
    let last_turn = LastTurn {
        name: secrets.scrub(dir.name().as_str()).into_owned(),
        project: secrets.scrub(&project.to_string_lossy()).into_owned(),
    };
    let text = json!(last_turn).to_string();
    files::write(&dir.last_turn_file(), &text, Durability::Scratch)
}
