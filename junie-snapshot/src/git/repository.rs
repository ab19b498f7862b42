//! Where a checkout's repository is.

use std::fs;
use std::path::{Path, PathBuf};

use sha1::{Digest as _, Sha1};

use super::{Config, index};
use crate::digest::hex;
use crate::{TreePath, files};

const MAX_SETTING_BYTES: u64 = 64 << 20;

/// The repository of one checkout.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repository {
    /// The folder that has the `.git`.
    pub top: PathBuf,
    /// What belongs to this checkout alone: `HEAD` and the index.
    pub git_dir: PathBuf,
    /// What all worktrees share: objects, branches, hooks and the config.
    pub common_dir: PathBuf,
}

impl Repository {
    /// The repository that `top/.git` is or points to, if it is one.
    pub fn at(top: &Path) -> Option<Self> {
        let git_dir = junie_git::Checkout::at(top)?.git_dir;
        // Only a linked worktree has a right to a `commondir`.
        let is_linked = git_dir.parent().is_some_and(|it| it.ends_with("worktrees"));
        let common_dir = match is_linked && git_dir.join("commondir").exists() {
            true => git_dir.parent()?.parent()?.to_owned(),
            false => git_dir.clone(),
        };
        git_dir.join("HEAD").is_file().then(|| Self {
            top: top.to_owned(),
            git_dir,
            common_dir,
        })
    }

    /// The nearest repository at or above `folder`.
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    /// The repository's own config file.
    pub fn config(&self) -> Config {
        Config::read(&self.common_dir.join("config"))
    }

    /// The paths in the index, relative to the top. A submodule is one path.
    pub fn tracked_paths(&self) -> Vec<TreePath> {
        let id_bytes = match self.config().get("extensions.objectformat") {
            Some("sha256") => 32,
            _ => 20,
        };
        index::read(&self.git_dir, id_bytes)
    }

    /// One of a repository's small files, such as `HEAD`. `None` if it is missing, huge or no
    /// regular file.
    pub fn read_file(file: &Path) -> Option<Vec<u8>> {
        read_setting_file(file)
    }
}

/// Follows links, as Git does for its settings, but opens no pipe.
pub(super) fn read_setting_file(file: &Path) -> Option<Vec<u8>> {
    match file.is_symlink() {
        true => files::read_regular(&fs::canonicalize(file).ok()?, MAX_SETTING_BYTES).ok(),
        false => files::read_regular(file, MAX_SETTING_BYTES).ok(),
    }
}

/// The id that Git gives a file with this content, in a repository that uses SHA-1.
pub fn blob_id(content: &[u8]) -> String {
    let header = format!("blob {}\0", content.len());
    hex(&Sha1::new_with_prefix(header)
        .chain_update(content)
        .finalize())
}
