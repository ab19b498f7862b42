//! The layout of one session under a project home.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::name::SessionName;
use crate::platform::Platform;

/// The paths of one session. Making the value touches no file.
#[derive(Clone, Debug)]
pub struct SessionDir {
    name: SessionName,
    pub(crate) segment: String,
    pub(crate) caches: PathBuf,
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
        self.root().join("last-turn.json")
    }

    pub(crate) fn last_turn(&self) -> Option<LastTurn> {
        serde_json::from_slice(&fs::read(self.last_turn_file()).ok()?).ok()
    }

    /// Outside the root, so that removing a session cannot free its lock.
    pub(crate) fn lock_file(&self) -> PathBuf {
        self.caches
            .join("adapter-junie")
            .join("locks")
            .join(&self.segment)
    }
}

pub(crate) fn sessions_folder(caches: &Path) -> PathBuf {
    caches.join("adapter-junie").join("sessions")
}
