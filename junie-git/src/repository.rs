//! Checks a folder's `.git` against the repository that it names.

use std::path::{Path, PathBuf};

use crate::Checkout;
use crate::files::{bytes, real, resolve, text};

/// The repository of a folder whose own files may have been forged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Repository {
    /// The folder is in no checkout.
    None,
    /// The repository agrees that the folder belongs to this checkout.
    Confirmed(Checkout),
    /// Git would use a repository that does not confirm the folder as its own.
    Unconfirmed {
        /// The `.git` that Git would go by.
        dot_git: PathBuf,
    },
}

impl Repository {
    /// Looks from `folder` upwards. A checkout that holds the whole of `home`, as one of dotfiles
    /// does, does not count for the folders in it.
    pub fn of(folder: &Path, home: &Path) -> Self {
        let (folder, home) = (real(folder), real(home));
        let mut tops = folder.ancestors();
        let top = tops.find(|top| top.join(".git").symlink_metadata().is_ok());
        let Some(top) = top.filter(|top| *top == folder || !home.starts_with(top)) else {
            return Self::None;
        };
        let dot_git = top.join(".git");
        let is_inside = |path: &Path| path.starts_with(&folder);
        match Checkout::at(top) {
            // It claims nothing outside the folder, so there is nothing to confirm.
            Some(found) if is_inside(&found.git_dir) && is_inside(&found.common_dir) => {
                Self::Confirmed(found)
            }
            None if dot_git.is_dir() && is_inside(&real(&dot_git)) => Self::None,
            found => found
                .and_then(confirmed)
                .filter(|checkout| owns(checkout, &folder))
                .map_or(Self::Unconfirmed { dot_git }, Self::Confirmed),
        }
    }

    /// The checkout, if it is confirmed.
    pub fn checkout(&self) -> Option<&Checkout> {
        match self {
            Self::Confirmed(checkout) => Some(checkout),
            Self::None | Self::Unconfirmed { .. } => None,
        }
    }
}

/// Takes the common folder from where the Git folder lies, since `commondir` can be rewritten.
fn confirmed(found: Checkout) -> Option<Checkout> {
    let Checkout { top, git_dir, .. } = found;
    let dot_git = top.join(".git");
    let common_dir = if git_dir == dot_git {
        dot_git
    } else if git_dir.starts_with(&top) || dot_git.is_symlink() {
        return None;
    } else if let Some(link_back) = text(&git_dir.join("gitdir")) {
        let worktrees = git_dir.parent().filter(|it| it.ends_with("worktrees"))?;
        let agrees = resolve(&git_dir, &link_back)? == dot_git;
        worktrees.parent().filter(|_| agrees)?.to_owned()
    } else {
        let config = text(&git_dir.join("config"))?;
        let agrees = resolve(&git_dir, configured_worktree(&config)?)? == top;
        agrees.then(|| git_dir.clone())?
    };
    let is_repository = common_dir.join("HEAD").is_file() && common_dir.join("objects").is_dir();
    is_repository.then_some(Checkout {
        top,
        git_dir,
        common_dir,
    })
}

/// A worktree or a submodule whose `.git` was removed looks like any other folder of the checkout
/// around it. So where a repository has either, a subfolder must hold a tracked file.
fn owns(checkout: &Checkout, folder: &Path) -> bool {
    let has = |name: &str| checkout.git_dir.join(name).exists();
    let inner = folder.strip_prefix(&checkout.top).unwrap_or(folder);
    if inner.as_os_str().is_empty() || !(has("worktrees") || has("modules")) {
        return true;
    }
    let segments = inner.iter().map(|segment| segment.as_encoded_bytes());
    let prefix = segments
        .flat_map(|segment| [segment, b"/"])
        .collect::<Vec<_>>()
        .concat();
    let index = bytes(&checkout.git_dir.join("index"), u64::MAX).unwrap_or_default();
    memchr::memmem::find_iter(&index, &prefix).any(|start| !index[..start].ends_with(b"/"))
}

/// A submodule's link back: `core.worktree`, as Git writes it.
fn configured_worktree(config: &str) -> Option<&str> {
    let mut settings = config.lines().filter_map(|line| line.split_once('='));
    let (_, value) = settings.find(|(name, _)| name.trim() == "worktree")?;
    Some(value.trim().trim_matches('"'))
}
