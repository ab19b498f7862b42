//! What goes with a session besides its own folder: its worktree and its snapshots.

use junie_env::{EnvSource, ProcessEnv};
use junie_scrub::KnownSecrets;
use junie_session::worktree::{self, Branch, Removal, Worktree};
use junie_session::{Changes, Error};
use junie_store::{SessionLock, StoredSession};

use crate::view::say;
use crate::view::text::printable;

/// The session's folder goes last, so that after a failure the command can be run again.
pub(super) async fn remove_all(
    session: &StoredSession,
    lock: SessionLock,
    secrets: &KnownSecrets,
) -> Result<(), Error> {
    remove_worktree(session, false, secrets).await?;
    Changes::of(session, secrets).remove()?;
    Ok(lock.remove_session()?)
}

/// Says what becomes of the worktree, if the session has one.
pub(super) async fn remove_worktree(
    session: &StoredSession,
    is_dry_run: bool,
    secrets: &KnownSecrets,
) -> Result<(), Error> {
    if let Some((worktree, removal)) =
        worktree::remove(session, &ProcessEnv.vars(), is_dry_run).await?
    {
        say(&printable(
            &account(&worktree, &removal, is_dry_run),
            secrets,
        ));
    }
    Ok(())
}

fn account(worktree: &Worktree, removal: &Removal, is_dry_run: bool) -> String {
    let (removed, kept) = match is_dry_run {
        true => ("Would remove", "Would keep"),
        false => ("Removed", "Kept"),
    };
    let (folder, name) = (worktree.folder.display(), &worktree.branch);
    let (ignored, branch) = match removal {
        Removal::Kept { reason } => {
            return format!("{kept} the worktree {folder} and the branch {name}, because {reason}");
        }
        Removal::Removed { ignored, branch } => (ignored, branch),
    };
    let mut account = format!("{removed} the worktree {folder}");
    if !ignored.is_empty() {
        account += &format!(", with these ignored files: {}", ignored.join(", "));
    }
    account
        + &match branch {
            Branch::Deleted => {
                format!("\n{removed} the branch {name}, which has no unmerged commits")
            }
            Branch::Kept => {
                format!("\n{kept} the branch {name}, which has unmerged commits or is checked out")
            }
            Branch::Missing => String::new(),
        }
}
