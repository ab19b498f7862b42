//! What Git would make of a folder's `.git`.

use std::path::{Path, PathBuf};

use crate::files::{real, resolve, text};

/// A working tree and its repository. The paths are absolute and free of links.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    /// The folder that holds `.git`. `core.worktree` does not move it.
    pub top: PathBuf,
    /// Where this checkout's `HEAD` and index are.
    pub git_dir: PathBuf,
    /// Where the objects, branches and config are. Only in a linked worktree is it not `git_dir`.
    pub common_dir: PathBuf,
}

impl Checkout {
    /// The nearest checkout at or above `folder`.
    pub fn around(folder: &Path) -> Option<Self> {
        real(folder).ancestors().find_map(Self::at)
    }

    /// The checkout whose top folder is `top`.
    pub fn at(top: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        let git_dir = match text(&dot_git) {
            Some(pointer) => resolve(top, pointer.strip_prefix("gitdir:")?)?,
            None => dot_git.canonicalize().ok()?,
        };
        if !git_dir.join("HEAD").exists() {
            return None;
        }
        let common = text(&git_dir.join("commondir")).and_then(|path| resolve(&git_dir, &path));
        Some(Self {
            top: real(top),
            common_dir: common.unwrap_or_else(|| git_dir.clone()),
            git_dir,
        })
    }

    /// Whether `git worktree add` made it.
    pub fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// The top folder of the repository's main checkout. A bare repository has none.
    pub fn main_top(&self) -> Option<&Path> {
        if !self.is_linked() {
            return Some(&self.top);
        }
        let is_bare = !self.common_dir.ends_with(".git");
        self.common_dir.parent().filter(|_| !is_bare)
    }
}
