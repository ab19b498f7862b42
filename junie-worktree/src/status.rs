//! What a checkout holds that no commit does. Git runs under none of the repository's settings.

use junie_snapshot::Digest;
use junie_snapshot::git::{PlainGit, Repository};

use crate::worktree::plain;
use crate::{Error, Worktrees};

pub(crate) struct Status {
    /// Modified, staged and untracked paths, sorted. A folder stands for all that is in it.
    pub(crate) uncommitted: Vec<String>,
    pub(crate) ignored: Vec<String>,
    /// Tracked paths whose state Git does not show: submodules that are checked out, and files
    /// that are marked as unchanged.
    pub(crate) unseen: Vec<String>,
}

impl Status {
    pub(crate) fn of(
        repository: &Repository,
        head: &str,
        worktrees: &Worktrees,
    ) -> Result<Self, Error> {
        let git = PlainGit::new(repository, &worktrees.folder)?;
        let excludes = worktrees.user.excludes_file(repository).unwrap_or_default();
        let excludes = format!("core.excludesFile={}", plain(&excludes).display());
        let list = |command: &str, args: &[&str]| -> Result<Vec<String>, Error> {
            let failure = || Error::Git {
                command: command.to_owned(),
                reason: format!(
                    "the state of {} could not be read",
                    repository.top.display()
                ),
            };
            let output = git.output(&[&["-c", &excludes, command, "-z"], args].concat());
            let output = String::from_utf8_lossy(&output.ok_or_else(failure)?).into_owned();
            Ok(output.split_terminator('\0').map(str::to_owned).collect())
        };

        let diff = ["--name-only", "--no-renames", "--ignore-submodules=dirty"];
        let others = [
            "--others",
            "--directory",
            "--no-empty-directory",
            "--exclude-standard",
        ];
        let mut uncommitted = list("diff", &diff)?;
        if repository.common_dir.join("lfs").exists() {
            uncommitted.retain(|path| !is_as_lfs_has_it(&git, repository, path));
        }
        uncommitted.extend(list("diff", &[&diff[..], &["--cached", head]].concat())?);
        uncommitted.extend(list("ls-files", &others)?);
        uncommitted.sort();
        uncommitted.dedup();

        let unseen = |line: &String| {
            let (facts, path) = line.split_once('\t')?;
            let on_disk = || repository.top.join(path);
            let is_unseen = match facts.contains(" 160000 ") {
                true => on_disk().read_dir().is_ok_and(|mut it| it.next().is_some()),
                false => !facts.starts_with('H') && on_disk().symlink_metadata().is_ok(),
            };
            is_unseen.then(|| path.to_owned())
        };
        Ok(Self {
            uncommitted,
            ignored: list(
                "ls-files",
                &["--others", "--directory", "--ignored", "--exclude-standard"],
            )?,
            unseen: list("ls-files", &["--stage", "-v"])?
                .iter()
                .filter_map(unseen)
                .collect(),
        })
    }
}

/// Without its filter, a file of Git LFS that was just checked out differs from the pointer in the
/// index. The pointer names the content, so no filter is needed to compare them.
fn is_as_lfs_has_it(git: &PlainGit, repository: &Repository, path: &str) -> bool {
    let pointer = git
        .output(&["cat-file", "blob", &format!(":0:{path}")])
        .unwrap_or_default();
    let pointer = String::from_utf8_lossy(&pointer);
    let named = pointer
        .lines()
        .nth(1)
        .and_then(|line| line.strip_prefix("oid sha256:"));
    named.is_some_and(|named| {
        Digest::of_file(&repository.top.join(path)).is_ok_and(|it| it.to_string() == named)
    })
}
