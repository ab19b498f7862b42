//! Finds the sessions that are stored.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use junie_env::files::FileError;
use junie_env::{Platform, SessionName};
use junie_git::Checkout;

use crate::error::Error;
use crate::session::StoredSession;

/// A session that was found on disk.
#[derive(Clone, Debug)]
pub struct SessionInfo {
    /// Its paths.
    pub dir: StoredSession,
    /// When its last turn began.
    pub last_used: SystemTime,
    /// The project of its last turn, unless another adapter ran them all.
    pub project: Option<PathBuf>,
}

impl StoredSession {
    /// All sessions under a project home, the latest first.
    ///
    /// # Errors
    /// [`Error::Io`] if their folder exists and cannot be listed.
    pub fn list(project_home: &Path) -> Result<Vec<SessionInfo>, Error> {
        let folder = junie_env::SessionDir::parent_folder(project_home);
        let entries = match fs::read_dir(&folder) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            other => other.map_err(FileError::of("list", &folder))?,
        };
        let mut sessions: Vec<_> = entries
            .flatten()
            .filter_map(|entry| describe(project_home, &entry.path()))
            .collect();
        sessions.sort_by_key(|session| Reverse(session.last_used));
        Ok(sessions)
    }

    /// The session called `name`, of which a folder or an id must be stored.
    ///
    /// # Errors
    /// [`Error::SessionNotFound`] if there is neither.
    pub fn existing(project_home: &Path, name: SessionName) -> Result<Self, Error> {
        let session = Self::new(project_home, name);
        if session.root().exists() || session.id_file().exists() {
            return Ok(session);
        }
        Err(Error::SessionNotFound(session.name().to_string()))
    }

    /// The session that last ran in the checkout around `folder`, or in `folder` if there is none.
    /// The worktrees of one repository share a project home, but not their conversations.
    ///
    /// # Errors
    /// [`Error::NothingToResume`] if there is none, or what [`list`](Self::list) gives.
    pub fn latest(project_home: &Path, folder: &Path, user_home: &Path) -> Result<Self, Error> {
        let user_home = user_home
            .canonicalize()
            .unwrap_or_else(|_| user_home.into());
        // A repository of the whole home, as of dotfiles, does not join the projects in it.
        let top_of = |folder: &Path| {
            let top = Checkout::around(folder).map(|checkout| checkout.top);
            top.filter(|top| !user_home.starts_with(top))
                .or_else(|| folder.canonicalize().ok())
        };
        let top = top_of(folder);
        let is_ours = |other: &PathBuf| top_of(other) == top;
        let mut sessions = Self::list(project_home)?.into_iter();
        let latest = sessions.find(|session| session.project.as_ref().is_none_or(is_ours));
        Ok(latest.ok_or(Error::NothingToResume)?.dir)
    }

    /// The folder that its last turn worked in, unless another adapter ran them all.
    pub fn project(&self) -> Option<PathBuf> {
        Some(self.last_turn()?.project.into())
    }

    /// Whether a turn, or the clean-up after one, holds the lock just now. It makes no file.
    pub fn is_running(&self) -> bool {
        File::open(self.lock_file()).is_ok_and(|lock| match lock.try_lock_shared() {
            // Closing is not enough: a child that another thread is starting has the handle too.
            Ok(()) => {
                let _ = lock.unlock();
                false
            }
            Err(refusal) => matches!(refusal, TryLockError::WouldBlock),
        })
    }

    /// The latest time at which a turn began or ended, whichever adapter ran it.
    pub fn last_active(&self) -> Option<SystemTime> {
        // The stock adapter leaves no note, but it writes Junie's config for each turn.
        let config = self.config_file();
        let signs = [
            self.last_turn_file(),
            self.summary_file(),
            self.id_file(),
            config,
        ];
        let latest = signs.iter().filter_map(|file| modified(file)).max();
        latest.or_else(|| modified(&self.root()))
    }
}

fn describe(project_home: &Path, root: &Path) -> Option<SessionInfo> {
    let folder = fs::metadata(root).ok().filter(fs::Metadata::is_dir)?;
    let segment = root.file_name()?.to_str()?;
    // A folder's name reaches the session as well as its real name does.
    let by_folder = StoredSession::new(project_home, segment.parse().ok()?);
    let last_turn = by_folder.last_turn();
    let last_used = modified(&by_folder.last_turn_file()).or_else(|| folder.modified().ok())?;
    let name = last_turn
        .as_ref()
        .and_then(|turn| turn.name.parse::<SessionName>().ok())
        .filter(|name| name.segment(Platform::CURRENT) == segment);
    Some(SessionInfo {
        dir: name.map_or(by_folder, |name| StoredSession::new(project_home, name)),
        last_used,
        project: last_turn.map(|turn| turn.project.into()),
    })
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}
