//! The folders that give a path its meaning.

use std::path::{Path, PathBuf};

/// Where the agent works. Paths are compared as text: links are not followed.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Places {
    project: PathBuf,
    homes: Vec<PathBuf>,
    temporary: Vec<PathBuf>,
    guards: Vec<PathBuf>,
}

impl Places {
    /// The project, as an absolute path. Relative paths in a call start here.
    pub fn new(project: impl AsRef<Path>) -> Self {
        Self {
            project: project.as_ref().into(),
            ..Self::default()
        }
    }

    /// Adds a home folder. The first one is what `~` and `$HOME` stand for.
    pub fn home(mut self, folder: impl AsRef<Path>) -> Self {
        self.homes.push(folder.as_ref().into());
        self
    }

    /// Adds a temporary folder, beside `/tmp` and `/var/tmp`.
    pub fn temporary(mut self, folder: impl AsRef<Path>) -> Self {
        self.temporary.push(folder.as_ref().into());
        self
    }

    /// Adds a file that holds guards, beside `junie-adapter/config.*` and `.oo.*`.
    pub fn guard_file(mut self, file: impl AsRef<Path>) -> Self {
        self.guards.push(self.project.join(file));
        self
    }
}
