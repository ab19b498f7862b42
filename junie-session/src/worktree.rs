//! A session's own Git worktree.

use std::fs;
use std::path::{Path, PathBuf};

use junie_env::Vars;
use junie_env::files::{self, Durability};
use junie_protocol::Problem;
use junie_sandbox::{
    NetworkMode, SandboxConfig, SandboxMode, credential_paths, self_test, system_backend,
};
use junie_store::StoredSession;
use junie_worktree::Worktrees;
pub use junie_worktree::{Branch, Removal, Worktree};
use serde_json::json;

use crate::Error;
use crate::sandbox::own_secrets;

const MAX_NAMED: usize = 10;

/// A worktree that was just made for a session.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Created {
    /// The folder to give [`Session::builder`](crate::Session::builder).
    pub project: PathBuf,
    /// That the checkout has uncommitted work, which the worktree lacks.
    pub warning: Option<Problem>,
}

/// The worktree that was made for this session, if there is one.
pub fn of(session: &StoredSession) -> Option<Worktree> {
    serde_json::from_slice(&fs::read(note(session)).ok()?).ok()
}

/// Makes a worktree of the checkout around `project`, and notes it as the session's. Git runs as
/// `sandbox` says, where this system has one. It can block.
///
/// # Errors
///
/// `junie_worktree_failed`, or `junie_session_busy` while a turn of the session runs.
pub async fn create(
    session: &StoredSession,
    project: &Path,
    vars: &Vars,
    sandbox: &SandboxConfig,
) -> Result<Created, Error> {
    let _lock = session.lock()?;
    let mut worktrees = worktrees(session, vars, sandbox.mode != Some(SandboxMode::Off)).await?;
    if sandbox.demands_sandbox() && !worktrees.is_sandboxed {
        let message = "the settings ask for a sandbox, and Git cannot have one while it makes the worktree; `junie-adapter doctor` says why";
        return Err(Error::new(junie_codes::SANDBOX_UNAVAILABLE, message));
    }
    worktrees.is_offline = sandbox.network == Some(NetworkMode::Restricted);
    let hidden = sandbox.hide_paths(&junie_env::real_home(vars)?, project)?;
    worktrees.secrets.extend(hidden);
    let created = worktrees.create(project, session.segment()).await?;
    files::create_dir(&session.root())?;
    files::write(
        &note(session),
        &json!(created.worktree).to_string(),
        Durability::Synced,
    )?;

    let (named, others) = created
        .left_out
        .split_at(created.left_out.len().min(MAX_NAMED));
    let more = if others.is_empty() { "" } else { ", and more" };
    let message = format!(
        "The worktree starts at HEAD, without your uncommitted work in {}{more}. If Junie needs \
         that, commit it and start another session.",
        named.join(", ")
    );
    let warning = Problem::warning(junie_codes::WORKTREE_WORK_LEFT_OUT, message);
    Ok(Created {
        project: created.project,
        warning: (!named.is_empty()).then_some(warning),
    })
}

/// Deletes the session's worktree and its branch, as far as that loses no work. `None` if it has
/// none. Hold the session's lock, unless this `is_dry_run`. It can block.
///
/// # Errors
///
/// `junie_worktree_failed`.
pub async fn remove(
    session: &StoredSession,
    vars: &Vars,
    is_dry_run: bool,
) -> Result<Option<(Worktree, Removal)>, Error> {
    let Some(worktree) = of(session) else {
        return Ok(None);
    };
    let works_there = |folder: &PathBuf| {
        let real = [folder, &worktree.folder].map(|it| it.canonicalize().ok());
        matches!(real, [Some(folder), Some(top)] if folder.starts_with(&top))
    };
    let mut others = StoredSession::list(session.project_home())?.into_iter();
    let other = others
        .find(|it| it.dir.root() != session.root() && it.project.as_ref().is_some_and(works_there));
    let removal = match other {
        Some(other) => Removal::Kept {
            reason: format!("the session `{}` works in it", other.dir.name()),
        },
        None => {
            worktrees(session, vars, true)
                .await?
                .remove(&worktree, is_dry_run)
                .await?
        }
    };
    if !is_dry_run && matches!(removal, Removal::Removed { .. }) {
        files::remove(&note(session))?;
    }
    Ok(Some((worktree, removal)))
}

async fn worktrees(
    session: &StoredSession,
    vars: &Vars,
    wants_sandbox: bool,
) -> Result<Worktrees, Error> {
    let home = junie_env::real_home(vars)?;
    let named = vars
        .non_blank("XDG_DATA_HOME")
        .map(PathBuf::from)
        .filter(|it| it.is_absolute());
    let data = named.unwrap_or_else(|| home.join(".local").join("share"));
    let folder = data.join("junie-adapter").join("worktrees");

    let mut worktrees = Worktrees::new(folder, |name| vars.get(name).map(str::to_owned));
    worktrees.is_sandboxed = wants_sandbox && self_test(system_backend()).await.is_ok();
    worktrees.secrets = credential_paths(&home, |name| vars.non_blank(name));
    worktrees.secrets.extend(own_secrets(&home, vars));
    let state_dir = std::path::absolute(session.project_home()).unwrap_or_default();
    worktrees.secrets.push(state_dir.join("caches"));
    worktrees.avoided.push(state_dir);
    Ok(worktrees)
}

/// Beside the session's other notes, where Junie cannot write.
fn note(session: &StoredSession) -> PathBuf {
    session.root().join("worktree.json")
}
