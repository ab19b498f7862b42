//! `--worktree`: makes the session's worktree, and keeps later turns in it.

use std::path::{Path, PathBuf};

use junie_env::{EnvSource, ProcessEnv, SessionName};
use junie_protocol::Problem;
use junie_session::sandbox::SandboxConfig;
use junie_session::worktree::{self, Worktree};
use junie_session::{ConfigLayers, Error};
use junie_store::StoredSession;

use super::recall::Recalled;
use crate::cli::RunArgs;
use crate::view::Suggestion;
use crate::view::shell_words::shell_word;

/// A worktree that was made for this turn.
pub(super) struct NewWorktree {
    session: StoredSession,
    is_new_session: bool,
    pub(super) warning: Option<Problem>,
}

/// Afterwards `--project` names the folder in the worktree, if the session has one.
pub(super) async fn enter(
    args: &mut RunArgs,
    recalled: &mut Recalled,
) -> Result<Option<NewWorktree>, Error> {
    if args.worktree && recalled.name.is_none() {
        recalled.name = Some(SessionName::random());
    }
    let Some(name) = recalled.name.clone() else {
        return Ok(None);
    };
    let (session, project) = (
        StoredSession::new(&recalled.state_dir, name),
        args.place.project(),
    );
    if let Some(worktree) = worktree::of(&session).filter(|it| it.folder.is_dir()) {
        args.place.project = Some(counterpart(&project, &worktree).unwrap_or(project));
        return Ok(None);
    }
    if !args.worktree {
        return Ok(None);
    }

    let of_flags = recalled.keys.lay_over(ConfigLayers::default())?.build();
    let layers = recalled.keys.lay_over(args.setup.config_layers()?)?;
    // An earlier turn may have written a config file, so only a flag lifts this sandbox.
    let sandbox = SandboxConfig {
        mode: of_flags?.sandbox.mode,
        ..layers.build()?.sandbox
    };
    let is_new_session = !session.root().exists();
    let created = worktree::create(&session, &project, &ProcessEnv.vars(), &sandbox).await?;
    args.place.project = Some(created.project);
    recalled.other_folder = None;
    Ok(Some(NewWorktree {
        session,
        is_new_session,
        warning: created.warning,
    }))
}

/// A script that names the user's checkout in every turn must not bring the session back there.
fn counterpart(project: &Path, worktree: &Worktree) -> Option<PathBuf> {
    let (project, checkout) = (
        project.canonicalize().ok()?,
        worktree.checkout.canonicalize().ok()?,
    );
    let inner = project.strip_prefix(checkout).ok()?;
    Some(worktree.folder.iter().chain(inner).collect())
}

impl NewWorktree {
    /// For a turn that never started. What cannot be removed is left to `sessions remove`.
    pub(super) async fn take_back(self) {
        let Ok(lock) = self.session.lock() else {
            return;
        };
        let _ = worktree::remove(&self.session, &ProcessEnv.vars(), false).await;
        if self.is_new_session && worktree::of(&self.session).is_none() {
            let _ = lock.remove_session();
        }
    }
}

/// Where the session's work is, and how to get it.
pub(super) fn suggestions(session: &StoredSession) -> Vec<Suggestion> {
    let Some(Worktree {
        folder,
        branch,
        checkout,
        ..
    }) = worktree::of(session).filter(|it| it.folder.is_dir())
    else {
        return Vec::new();
    };
    let checkout = checkout.to_string_lossy();
    vec![
        (
            "Worktree:",
            format!("{}, on the branch {branch}", folder.display()),
        ),
        (
            "Merge what is committed there:",
            format!("git -C {} merge {branch}", shell_word(&checkout)),
        ),
    ]
}
