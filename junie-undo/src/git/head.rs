//! Which branch and commit a checkout is on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use junie_snapshot::git::{PlainGit, Repository};
use serde::{Deserialize, Serialize};

use crate::Archive;
use crate::archive::paths_in;

/// The file or folder that Git keeps while each operation is open.
const OPERATIONS: [(&str, &str); 5] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Head {
    /// Such as `refs/heads/main`. `None` if `HEAD` is detached.
    pub(crate) branch: Option<String>,
    /// `None` before the first commit.
    pub(crate) commit: Option<String>,
}

impl Head {
    pub(crate) fn of_checkout(archive: &Archive, root: &Path) -> Option<Self> {
        Some(Self::of(&Repository::at(root)?, archive))
    }

    pub(crate) fn of(repository: &Repository, archive: &Archive) -> Self {
        let ask = |git_dir: &Path, args: &[&str]| ask_reftable(repository, git_dir, archive, args);
        let Repository {
            git_dir,
            common_dir,
            ..
        } = repository;
        let mut head = Self::default();
        if uses_reftable(repository) {
            head.branch = ask(git_dir, &["symbolic-ref", "--quiet", "HEAD"]);
            head.commit = match &head.branch {
                Some(branch) => ask(
                    common_dir,
                    &["rev-parse", "--verify", "--end-of-options", branch],
                ),
                None => ask(git_dir, &["rev-parse", "--verify", "HEAD"]),
            };
        } else {
            let line = text(&git_dir.join("HEAD")).unwrap_or_default();
            head.branch = line.strip_prefix("ref:").map(|name| name.trim().to_owned());
            head.commit = match &head.branch {
                Some(branch) => {
                    text(&common_dir.join(branch)).or_else(|| packed(repository, branch))
                }
                None => Some(line),
            };
        }
        head.commit = head.commit.filter(|id| is_id(id));
        head.branch = head
            .branch
            .map(|name| super::settings::redacted(name, archive));
        head
    }

    /// For a sentence.
    pub(crate) fn place(&self) -> String {
        match &self.branch {
            Some(name) => format!("the branch `{}`", name.trim_start_matches("refs/heads/")),
            None => "a detached HEAD".to_owned(),
        }
    }
}

/// Such as "merge", if Git is in the middle of one.
pub(crate) fn open_operation(root: &Path) -> Option<&'static str> {
    let git_dir = Repository::at(root)?.git_dir;
    let mut operations = OPERATIONS.into_iter();
    let (_, name) = operations.find(|(file, _)| git_dir.join(file).exists())?;
    Some(name)
}

/// The commits that the local branches point to.
pub(super) fn branch_tips(repository: &Repository, archive: &Archive) -> BTreeSet<String> {
    let common_dir = &repository.common_dir;
    let mut ids = Vec::new();
    if uses_reftable(repository) {
        let args = ["for-each-ref", "--format=%(objectname)", "refs/heads"];
        let listed = ask_reftable(repository, common_dir, archive, &args).unwrap_or_default();
        ids.extend(listed.lines().map(str::to_owned));
    }
    let packed = text(&common_dir.join("packed-refs")).unwrap_or_default();
    let packed = packed
        .lines()
        .filter_map(|line| line.split_once(" refs/heads/"));
    ids.extend(packed.map(|(id, _)| id.to_owned()));
    let mut pending: Vec<PathBuf> = vec![common_dir.join("refs").join("heads")];
    while let Some(path) = pending.pop() {
        match text(&path) {
            Some(id) => ids.push(id),
            None if path.is_symlink() => {}
            None => pending.extend(paths_in(&path)),
        }
    }
    ids.into_iter().filter(|id| is_id(id)).collect()
}

pub(super) fn is_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn packed(repository: &Repository, name: &str) -> Option<String> {
    let refs = text(&repository.common_dir.join("packed-refs"))?;
    let mut refs = refs.lines().filter_map(|line| line.split_once(' '));
    Some(refs.find(|(_, listed)| *listed == name)?.0.to_owned())
}

fn uses_reftable(repository: &Repository) -> bool {
    repository.common_dir.join("reftable").is_dir()
}

fn ask_reftable(
    repository: &Repository,
    git_dir: &Path,
    archive: &Archive,
    args: &[&str],
) -> Option<String> {
    let git = PlainGit::new(repository, &archive.scratch()).ok()?;
    git.copy_reftable(git_dir).ok()?;
    Some(
        String::from_utf8_lossy(&git.output(args)?)
            .trim()
            .to_owned(),
    )
}

fn text(file: &Path) -> Option<String> {
    Some(
        String::from_utf8_lossy(&Repository::read_file(file)?)
            .trim()
            .to_owned(),
    )
}
