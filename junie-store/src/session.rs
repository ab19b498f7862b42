//! One session's place on disk. The other modules add what can be done with it.

use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use junie_env::{SessionDir, SessionName};
use serde::{Deserialize, Serialize};

/// What is stored of one session. Making the value touches no file.
#[derive(Clone, Debug)]
pub struct StoredSession(SessionDir);

/// What the folder's name cannot tell.
#[derive(Serialize, Deserialize)]
pub(crate) struct LastTurn {
    pub(crate) name: String,
    pub(crate) project: String,
}

impl StoredSession {
    /// The session called `name` under this project home.
    pub fn new(project_home: impl AsRef<Path>, name: SessionName) -> Self {
        Self(SessionDir::new(project_home, name))
    }

    pub(crate) fn last_turn_file(&self) -> PathBuf {
        self.root().join("last-turn.json")
    }

    pub(crate) fn last_turn(&self) -> Option<LastTurn> {
        serde_json::from_slice(&fs::read(self.last_turn_file()).ok()?).ok()
    }
}

impl From<SessionDir> for StoredSession {
    fn from(dir: SessionDir) -> Self {
        Self(dir)
    }
}

/// Its paths.
impl Deref for StoredSession {
    type Target = SessionDir;

    fn deref(&self) -> &SessionDir {
        &self.0
    }
}
