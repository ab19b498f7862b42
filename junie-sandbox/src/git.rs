//! What `git commit` writes outside the folder in which it runs.
//!
//! A confined child can rewrite all that is in its folder, `.git` included. So nothing found there
//! is believed unless the repository, which the child cannot forge, says the same.

use std::fs;
use std::path::{Path, PathBuf};

/// What the worktrees of a repository all write. Its config, its hooks, and the main checkout's
/// index and `HEAD` lie beside these.
const SHARED: [&str; 6] = ["objects", "refs", "logs", "reftable", "rr-cache", "lfs"];
const MAX_NOTE_BYTES: u64 = 1 << 20;

/// Where the Git repository of a folder is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repository {
    /// There is none, or it is all within the folder.
    NoneOutside,
    /// The folder is a submodule, or lies deeper in a checkout.
    #[non_exhaustive]
    Outside {
        /// The repository.
        git_dir: PathBuf,
    },
    /// The folder is, or is in, a linked worktree.
    #[non_exhaustive]
    Worktree {
        /// The worktree's own part of the repository.
        git_dir: PathBuf,
        /// The repository.
        common_dir: PathBuf,
    },
    /// Git would use a repository that does not confirm the folder as its own.
    #[non_exhaustive]
    Unconfirmed {
        /// The `.git` that Git would go by.
        dot_git: PathBuf,
    },
}

impl Repository {
    /// Looks from `folder` upwards, without starting Git. A checkout that holds the whole of
    /// `home`, as one of dotfiles does, does not count for the folders in it.
    pub fn of(folder: &Path, home: &Path) -> Self {
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let (folder, home) = (real(folder), real(home));
        let mut tops = folder.ancestors();
        let top = tops.find(|top| top.join(".git").symlink_metadata().is_ok());
        let Some(top) = top.filter(|top| *top == folder || !home.starts_with(top)) else {
            return Self::NoneOutside;
        };
        let dot_git = top.join(".git");
        if real(&dot_git).starts_with(&folder) && dot_git.is_dir() {
            return Self::NoneOutside;
        }
        let inner = folder.strip_prefix(top).unwrap_or(&folder);
        Self::confirmed(top)
            .filter(|found| found.git_dir().is_some_and(|it| owns(it, inner)))
            .unwrap_or(Self::Unconfirmed { dot_git })
    }

    /// What Git must read, outside the folder.
    pub fn readable(&self) -> Option<&Path> {
        match self {
            Self::Worktree { common_dir, .. } => Some(common_dir),
            _ => self.git_dir(),
        }
    }

    /// What a commit must write, outside the folder. Some of it may not exist.
    pub fn writable(&self) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.git_dir().map(Path::to_owned));
        if let Self::Worktree { common_dir, .. } = self {
            paths.extend(SHARED.map(|name| common_dir.join(name)));
        }
        paths
    }

    /// A folder that a commit needs and could not make for itself. A bare repository lacks it.
    pub fn folder_to_make(&self) -> Option<PathBuf> {
        match self {
            Self::Worktree { common_dir, .. } => Some(common_dir.join("logs")),
            _ => None,
        }
    }

    fn git_dir(&self) -> Option<&Path> {
        match self {
            Self::Outside { git_dir } | Self::Worktree { git_dir, .. } => Some(git_dir),
            Self::NoneOutside | Self::Unconfirmed { .. } => None,
        }
    }

    fn confirmed(top: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        if dot_git.symlink_metadata().ok()?.is_dir() {
            return is_repository(&dot_git).then_some(Self::Outside { git_dir: dot_git });
        }
        let git_dir = resolve(top, note(&dot_git)?.strip_prefix("gitdir:")?)?;
        if git_dir.starts_with(top) {
            return None;
        }
        if let Some(link_back) = note(&git_dir.join("gitdir")) {
            // By its place, since the child can rewrite the `commondir` file.
            let worktrees = git_dir.parent().filter(|it| it.ends_with("worktrees"))?;
            let common_dir = worktrees.parent()?.to_owned();
            let agrees = resolve(&git_dir, &link_back)? == dot_git && is_repository(&common_dir);
            return agrees.then_some(Self::Worktree {
                git_dir,
                common_dir,
            });
        }
        let config = note(&git_dir.join("config"))?;
        let agrees = resolve(&git_dir, configured_worktree(&config)?)? == top;
        (agrees && is_repository(&git_dir)).then_some(Self::Outside { git_dir })
    }
}

/// A worktree or a submodule whose `.git` was removed looks like any other folder of the checkout
/// around it. So where a repository has either, `inner` must hold a tracked file.
fn owns(git_dir: &Path, inner: &Path) -> bool {
    let has = |name: &str| git_dir.join(name).exists();
    if inner.as_os_str().is_empty() || !(has("worktrees") || has("modules")) {
        return true;
    }
    let prefix = [inner.as_os_str().as_encoded_bytes(), b"/"].concat();
    let index = regular_file(&git_dir.join("index"), u64::MAX).unwrap_or_default();
    memchr::memmem::find_iter(&index, &prefix).any(|start| !index[..start].ends_with(b"/"))
}

fn is_repository(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir()
}

/// A submodule's link back: `core.worktree`, as Git writes it.
fn configured_worktree(config: &str) -> Option<&str> {
    let mut settings = config.lines().filter_map(|line| line.split_once('='));
    let (_, value) = settings.find(|(name, _)| name.trim() == "worktree")?;
    Some(value.trim().trim_matches('"'))
}

fn resolve(base: &Path, written: &str) -> Option<PathBuf> {
    fs::canonicalize(base.join(written.trim())).ok()
}

fn note(file: &Path) -> Option<String> {
    String::from_utf8(regular_file(file, MAX_NOTE_BYTES)?).ok()
}

/// Neither a link, nor a pipe on which reading would wait for ever.
fn regular_file(file: &Path, max_bytes: u64) -> Option<Vec<u8>> {
    let metadata = file.symlink_metadata().ok()?;
    (metadata.is_file() && metadata.len() <= max_bytes).then(|| fs::read(file).ok())?
}
