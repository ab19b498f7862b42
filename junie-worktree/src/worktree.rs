//! A worktree, and where a user's are made.

use std::fs::File;
use std::path::{Path, PathBuf};

use junie_snapshot::git::User;
use junie_snapshot::{Digest, create_private_folder};
use serde::{Deserialize, Serialize};

use crate::Error;

/// All that Git gets of the environment, since a filter that it runs may be the agent's.
const GIT_VARIABLES: [&str; 10] = [
    "PATH",
    "HOME",
    "USERPROFILE",
    "SYSTEMROOT",
    "LANG",
    "LC_ALL",
    "XDG_CONFIG_HOME",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
];

/// A worktree that [`Worktrees::create`] made. Keep it where the agent cannot write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Worktree {
    /// Its top folder.
    pub folder: PathBuf,
    /// Its branch, such as `junie/fix-login`.
    pub branch: String,
    /// The top of the checkout that it was made from.
    pub checkout: PathBuf,
    /// The repository that the two share.
    pub repository: PathBuf,
}

/// Makes and removes worktrees. Start from [`Worktrees::new`] and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Worktrees {
    /// Whether Git runs in a sandbox, where it can write only the worktree and the repository. By
    /// default it does if this system has one.
    pub is_sandboxed: bool,
    /// Whether Git and its filters reach no host. It needs the sandbox, and Linux.
    pub is_offline: bool,
    /// What Git cannot read in the sandbox, such as credentials.
    pub secrets: Vec<PathBuf>,
    /// Folders besides the checkout that a worktree must not be in.
    pub avoided: Vec<PathBuf>,
    pub(crate) folder: PathBuf,
    pub(crate) variables: Vec<(&'static str, String)>,
    pub(crate) user: User,
}

impl Worktrees {
    /// For worktrees below `folder`. `variable` looks in the user's environment.
    pub fn new(folder: impl Into<PathBuf>, variable: impl Fn(&str) -> Option<String>) -> Self {
        let pair = |name| Some((name, variable(name)?));
        Self {
            is_sandboxed: junie_sandbox::is_available(),
            is_offline: false,
            secrets: Vec::new(),
            avoided: Vec::new(),
            folder: folder.into(),
            variables: GIT_VARIABLES.into_iter().filter_map(pair).collect(),
            user: User::from_variables(|name| variable(name).map(Into::into)),
        }
    }

    /// The folder that holds the worktrees of one repository.
    pub(crate) fn folder_of(&self, checkout: &junie_git::Checkout) -> PathBuf {
        let top = checkout.main_top().unwrap_or(&checkout.common_dir);
        let name = top.file_name().unwrap_or_default().to_string_lossy();
        let digest = Digest::of(checkout.common_dir.as_os_str().as_encoded_bytes());
        self.folder.join(format!("{name}-{digest:.8}"))
    }

    /// Git fails if it meets a worktree that another Git is just making. It blocks.
    pub(crate) fn lock(&self) -> Result<File, Error> {
        let path = self.folder.join("lock");
        let lock = create_private_folder(&self.folder)
            .and_then(|()| File::create(&path))
            .and_then(|file| file.lock().map(|()| file));
        Ok(lock.map_err(junie_snapshot::Error::io("lock", &path))?)
    }
}

/// Without the prefix that Windows gives a real path, which Git does not take.
pub(crate) fn plain(path: &Path) -> PathBuf {
    dunce::simplified(path).to_owned()
}
