//! The layout of one session under a project home.

use std::path::{Path, PathBuf};

use super::name::SessionName;
use crate::platform::Platform;

/// The paths of one session. Making the value touches no file.
#[derive(Clone, Debug)]
pub struct SessionDir {
    name: SessionName,
    segment: String,
    project_home: PathBuf,
}

impl SessionDir {
    /// The session called `name` under this project home.
    pub fn new(project_home: impl AsRef<Path>, name: SessionName) -> Self {
        Self {
            segment: name.segment(Platform::CURRENT),
            name,
            project_home: project_home.as_ref().to_owned(),
        }
    }

    /// The session's name.
    pub fn name(&self) -> &SessionName {
        &self.name
    }

    /// The folder that holds everything but the id.
    pub fn root(&self) -> PathBuf {
        Self::parent_folder(&self.project_home).join(&self.segment)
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

    /// The working folder of a policy command in a sandboxed turn. Junie cannot write there.
    pub fn policy(&self) -> PathBuf {
        self.root().join("policy")
    }

    /// Where the policy gate's socket lies during a turn. Junie must not be able to write there.
    pub fn gate(&self) -> PathBuf {
        self.root().join("gate")
    }

    /// The download and build caches that the project's sessions have in common.
    pub fn project_caches(&self) -> PathBuf {
        Self::parent_folder(&self.project_home).with_file_name("tool-caches")
    }

    /// Where the sandbox keeps what it remembers of this system and project.
    pub fn sandbox_notes(&self) -> PathBuf {
        Self::parent_folder(&self.project_home).with_file_name("sandbox")
    }

    /// The folder of one kind of asset, such as `skills`.
    pub fn assets(&self, kind: &str) -> PathBuf {
        self.root().join("assets").join(kind)
    }

    /// Junie's config file.
    pub fn config_file(&self) -> PathBuf {
        self.root().join("config").join("oneworks.json")
    }

    /// The file that holds the native id.
    pub fn id_file(&self) -> PathBuf {
        let folder = self.project_home.join("caches").join(&self.segment);
        folder
            .join(&self.segment)
            .join("adapter.junie.session.json")
    }

    /// The session's name as one safe part of a path.
    pub fn segment(&self) -> &str {
        &self.segment
    }

    /// The state folder of the session's project.
    pub fn project_home(&self) -> &Path {
        &self.project_home
    }

    /// The folder that holds the [`root`](Self::root) of each of a project's sessions.
    pub fn parent_folder(project_home: &Path) -> PathBuf {
        project_home
            .join("caches")
            .join("adapter-junie")
            .join("sessions")
    }
}
