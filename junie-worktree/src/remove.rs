//! Removes a worktree and its branch, where that loses no work.

use std::fs;
use std::path::Path;

use junie_snapshot::git::Repository;

use crate::create::BRANCH_PREFIX;
use crate::git::Git;
use crate::status::Status;
use crate::worktree::plain;
use crate::{Error, Worktree, Worktrees};

const MAX_NAMED: usize = 10;

/// What became of a worktree, or would.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Removal {
    /// It is gone.
    Removed {
        /// The ignored files and folders that went with it.
        ignored: Vec<String>,
        /// What became of its branch.
        branch: Branch,
    },
    /// It and its branch stay.
    Kept {
        /// Why, as the end of a sentence.
        reason: String,
    },
}

/// What became of a removed worktree's branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// Another branch has all its commits, so it was deleted.
    Deleted,
    /// It has commits that are not merged, or it is checked out elsewhere.
    Kept,
    /// It was gone already.
    Missing,
}

impl Worktrees {
    /// Deletes the worktree unless it holds uncommitted work, and then its branch if that is merged.
    /// With `is_dry_run` it only says what it would do. It blocks while a worktree is being made.
    ///
    /// # Errors
    ///
    /// If Git fails, or a file cannot be deleted.
    pub async fn remove(&self, worktree: &Worktree, is_dry_run: bool) -> Result<Removal, Error> {
        let _lock = self.lock()?;
        let mut ignored = Vec::new();
        if worktree.folder.symlink_metadata().is_ok() {
            ignored = match self.ignored_files_if_clean(worktree).await? {
                Ok(ignored) => ignored,
                Err(reason) => return Ok(Removal::Kept { reason }),
            };
        }
        if !is_dry_run {
            delete(worktree)?;
        }
        let branch = self.remove_branch(worktree, is_dry_run).await?;
        Ok(Removal::Removed { ignored, branch })
    }

    /// The inner error is why the worktree must stay.
    async fn ignored_files_if_clean(
        &self,
        worktree: &Worktree,
    ) -> Result<Result<Vec<String>, String>, Error> {
        let is_ours = |it: &Repository| {
            plain(&it.common_dir) == worktree.repository && it.git_dir != it.common_dir
        };
        let Some(repository) = Repository::at(&worktree.folder).filter(is_ours) else {
            return Ok(Err(
                "it is no longer a worktree of its repository".to_owned()
            ));
        };
        if repository.git_dir.join("locked").exists() {
            return Ok(Err("it is locked".to_owned()));
        }
        let git = Git::new(self, &repository.git_dir);
        let Some(head) = git.id_of("HEAD^{commit}").await? else {
            return Ok(Err("its HEAD is on no commit".to_owned()));
        };
        if !git
            .run(&["rev-list", "-1", &head, "--not", "--branches"])
            .await?
            .is_empty()
        {
            return Ok(Err("it has commits that are on no branch".to_owned()));
        }
        let status = Status::of(&repository, &head, self)?;
        Ok(match (&status.uncommitted[..], &status.unseen[..]) {
            ([], []) => Ok(status.ignored),
            ([], unseen) => Err(format!(
                "it may hold uncommitted work in {}",
                some_of(unseen)
            )),
            (paths, _) => Err(format!("it holds uncommitted work: {}", some_of(paths))),
        })
    }

    async fn remove_branch(&self, worktree: &Worktree, is_dry_run: bool) -> Result<Branch, Error> {
        if !worktree.repository.exists() {
            return Ok(Branch::Missing);
        }
        let git = Git::new(self, &worktree.repository);
        let Some(tip) = git
            .id_of(&format!("refs/heads/{}", worktree.branch))
            .await?
        else {
            return Ok(Branch::Missing);
        };
        // Another session's branch may be deleted next, so it does not count as a merge.
        let sessions = format!("--exclude={BRANCH_PREFIX}*");
        let unmerged = git
            .run(&["rev-list", "-1", &tip, "--not", &sessions, "--branches"])
            .await?;
        let git = git.writing(&[&worktree.repository]);
        let is_deleted = unmerged.is_empty()
            && (is_dry_run || git.run(&["branch", "-D", &worktree.branch]).await.is_ok());
        Ok(if is_deleted {
            Branch::Deleted
        } else {
            Branch::Kept
        })
    }
}

/// Deletes the folder, and then the repository's note of it. That of a worktree which the user has
/// moved points elsewhere, and stays.
fn delete(worktree: &Worktree) -> Result<(), junie_snapshot::Error> {
    let dot_git = worktree.folder.join(".git");
    let points_here = |note: &Path| {
        let target = Repository::read_file(&note.join("gitdir")).unwrap_or_default();
        let target = note.join(String::from_utf8_lossy(&target).trim());
        junie_sandbox::real_path(&target).is_ok_and(|it| plain(&it) == dot_git)
            && !note.join("locked").exists()
    };
    let notes = fs::read_dir(worktree.repository.join("worktrees"))
        .into_iter()
        .flatten()
        .flatten();
    let notes: Vec<_> = notes
        .map(|note| note.path())
        .filter(|it| points_here(it))
        .collect();
    for folder in [&worktree.folder]
        .into_iter()
        .chain(&notes)
        .filter(|it| it.exists())
    {
        fs::remove_dir_all(folder).map_err(junie_snapshot::Error::io("delete", folder))?;
    }
    // This fails, as it should, while the repository has other worktrees there.
    let _ = worktree.folder.parent().map(fs::remove_dir);
    Ok(())
}

fn some_of(paths: &[String]) -> String {
    let (named, others) = paths.split_at(paths.len().min(MAX_NAMED));
    match others.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
