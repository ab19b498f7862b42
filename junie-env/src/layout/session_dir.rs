//! The layout of one session under a project home.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::{Error, Platform, SessionName};

/// The paths of one session. Making the value touches no file.
#[derive(Clone, Debug)]
pub struct SessionDir {
    name: SessionName,
    pub(crate) segment: String,
    pub(crate) caches: PathBuf,
}

/// A session that was found on disk.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SessionInfo {
    /// Its paths.
    pub dir: SessionDir,
    /// When its last turn began.
    pub last_used: SystemTime,
    /// The project of its last turn, unless another adapter ran them all.
    pub project: Option<PathBuf>,
}

/// What the folder's name cannot tell.
#[derive(Serialize, Deserialize)]
pub(crate) struct LastTurn {
    pub(crate) name: String,
    pub(crate) project: String,
}

impl SessionDir {
    /// The session called `name` under this project home.
    pub fn new(project_home: impl AsRef<Path>, name: SessionName) -> Self {
        Self {
            segment: name.segment(Platform::CURRENT),
            name,
            caches: project_home.as_ref().join("caches"),
        }
    }

    /// All sessions under a project home, the latest first.
    pub fn list(project_home: &Path) -> Result<Vec<SessionInfo>, Error> {
        let folder = sessions_folder(&project_home.join("caches"));
        let entries = match fs::read_dir(&folder) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            other => other.map_err(Error::io("list", &folder))?,
        };
        let mut sessions: Vec<_> = entries
            .flatten()
            .filter_map(|entry| describe(project_home, &entry.path()))
            .collect();
        sessions.sort_by_key(|session| Reverse(session.last_used));
        Ok(sessions)
    }

    /// The session's name.
    pub fn name(&self) -> &SessionName {
        &self.name
    }

    /// The folder that holds everything but the id.
    pub fn root(&self) -> PathBuf {
        sessions_folder(&self.caches).join(&self.segment)
    }

    /// Whether a turn of this session has ever been started.
    pub fn exists(&self) -> bool {
        self.data().is_dir()
    }

    /// Junie's `HOME`.
    pub fn home(&self) -> PathBuf {
        self.root().join("home")
    }

    /// Junie's own state: its history and logs.
    pub fn data(&self) -> PathBuf {
        self.root().join("data")
    }

    /// Junie's cache.
    pub fn cache(&self) -> PathBuf {
        self.root().join("cache")
    }

    pub(crate) fn assets(&self, kind: &str) -> PathBuf {
        self.root().join("assets").join(kind)
    }

    pub(crate) fn last_turn_file(&self) -> PathBuf {
        self.root().join(LAST_TURN)
    }

    /// Outside the root, so that removing a session cannot free its lock.
    pub(crate) fn lock_file(&self) -> PathBuf {
        self.caches
            .join("adapter-junie")
            .join("locks")
            .join(&self.segment)
    }
}

const LAST_TURN: &str = "last-turn.json";

fn sessions_folder(caches: &Path) -> PathBuf {
    caches.join("adapter-junie").join("sessions")
}

fn describe(project_home: &Path, root: &Path) -> Option<SessionInfo> {
    let folder = fs::metadata(root).ok().filter(fs::Metadata::is_dir)?;
    let note = root.join(LAST_TURN);
    let last_turn = fs::read(&note)
        .ok()
        .and_then(|json| serde_json::from_slice::<LastTurn>(&json).ok());
    let segment = root.file_name()?.to_str()?;
    // A folder's name reaches the session as well as its real name does.
    let name = last_turn
        .as_ref()
        .and_then(|turn| turn.name.parse::<SessionName>().ok());
    let name = name
        .filter(|name| name.segment(Platform::CURRENT) == segment)
        .or_else(|| segment.parse().ok())?;
    Some(SessionInfo {
        dir: SessionDir::new(project_home, name),
        last_used: fs::metadata(&note).unwrap_or(folder).modified().ok()?,
        project: last_turn.map(|turn| turn.project.into()),
    })
}
