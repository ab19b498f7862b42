//! Where the things of one turn are.

use std::fs;
use std::path::{Path, PathBuf};

use junie_env::{SessionDir, Vars};

/// What the sandbox must know of a turn. Start from [`Layout::new`] and set fields.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) project: PathBuf,
    pub(super) state_dir: PathBuf,
    pub(super) dir: SessionDir,
    /// Junie's executable. The install around it stays readable.
    pub executable: Option<PathBuf>,
    /// The relay program, and the sources of skills and agents. These stay readable within a
    /// hidden folder, unless they are that folder.
    pub needed: Vec<PathBuf>,
    /// What shared toolchains read. These count as `sandbox.read` does, but `sandbox.hide` wins.
    pub shared_read: Vec<PathBuf>,
    /// Their download caches, which are writable in `workspace` only.
    pub shared_write: Vec<PathBuf>,
    /// Their credentials.
    pub shared_hide: Vec<PathBuf>,
}

impl Layout {
    /// For the session `dir` under `state_dir`. The paths must be absolute.
    pub fn new(project: &Path, state_dir: &Path, dir: &SessionDir) -> Self {
        Self {
            project: project.to_owned(),
            state_dir: state_dir.to_owned(),
            dir: dir.clone(),
            executable: None,
            needed: Vec::new(),
            shared_read: Vec::new(),
            shared_write: Vec::new(),
            shared_hide: Vec::new(),
        }
    }

    pub(super) fn temporary(&self) -> PathBuf {
        self.dir.root().join("tmp")
    }

    pub(super) fn own_folders(&self) -> [PathBuf; 4] {
        let dir = &self.dir;
        [dir.home(), dir.data(), dir.cache(), self.temporary()]
    }

    /// What Junie reads of the session's root. History and the adapter's notes are not among it.
    pub(super) fn staged_folders(&self) -> [PathBuf; 3] {
        ["config", "instructions", "assets"].map(|name| self.dir.root().join(name))
    }

    /// Holds every session, stored id and lock of this project.
    pub(super) fn sessions(&self) -> PathBuf {
        self.state_dir.join("caches")
    }

    /// The executable and its folder; from a `bin` folder, also the one above, for the runtime.
    pub(super) fn install(&self) -> Vec<PathBuf> {
        let executable = self.executable.as_ref();
        let Some(executable) = executable.and_then(|it| fs::canonicalize(it).ok()) else {
            return Vec::new();
        };
        let mut paths: Vec<_> = executable.ancestors().take(3).map(Path::to_owned).collect();
        let is_inner = |folder: &PathBuf| folder.ends_with("bin") || folder.ends_with("MacOS");
        if !paths.get(1).is_some_and(is_inner) {
            paths.truncate(2);
        }
        paths
    }
}

/// The credentials of the user's own Junie and of One Works, and the sessions of all projects.
pub(super) fn own_secrets(home: &Path, vars: &Vars) -> Vec<PathBuf> {
    let usual = [
        ".junie",
        ".oneworks/projects",
        ".oneworks/.oo.config.json",
        ".oneworks/.oo.config.yaml",
    ];
    let moved = [
        vars.non_blank("JUNIE_HOME").map(PathBuf::from),
        junie_env::projects_dir(vars).ok(),
    ];
    let moved = moved.into_iter().flatten();
    moved
        .filter(|folder| folder.is_absolute() && !home.starts_with(folder))
        .chain(usual.map(|path| home.join(path)))
        .collect()
}
