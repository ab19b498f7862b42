//! The layouts that defeat a sandbox.

use std::path::{Path, PathBuf};

use super::{Choice, Layout, Refusal, SandboxMode};
use crate::{Plan, real_path};

/// Refuses what `sandbox.read` must not be able to excuse. `opened` holds what is writable for
/// the user's sake, and `named` the paths of `sandbox.write`.
pub(super) fn check_layout(
    choice: &Choice,
    opened: &Plan,
    named: &[PathBuf],
    layout: &Layout,
) -> Result<(), Refusal> {
    let refuse = |reason: String| Err(Refusal::Unavailable(reason));
    let (sessions, project) = (real_path(&layout.sessions)?, real_path(&layout.project)?);
    let is_named = choice.config.mode == Some(SandboxMode::Workspace);
    if choice.mode() == SandboxMode::Workspace
        && !is_named
        && real_path(&layout.home)?.starts_with(&project)
    {
        return refuse(format!(
            "the project {} holds your whole home; work in a narrower folder",
            project.display()
        ));
    }
    for writable in opened.writable() {
        let shown = writable.display();
        if sessions.starts_with(writable) || writable.starts_with(&sessions) {
            return refuse(format!(
                "the state folder {} overlaps {shown}, which is writable, so the agent could \
                 rewrite its own config and other sessions; choose another state folder, or a \
                 narrower project or `sandbox.write`",
                sessions.parent().unwrap_or(&sessions).display()
            ));
        }
        if choice.mode() == SandboxMode::ReadOnly && project.starts_with(writable) {
            return refuse(format!(
                "`sandbox.write` opens {shown}, and with it the whole project; name a narrower \
                 folder, or use the mode `workspace`"
            ));
        }
    }
    for path in named {
        let real = real_path(path)?;
        let is_covered = |folder: &Path| folder != real && real.starts_with(folder);
        if !real.exists() && !opened.writable().any(is_covered) {
            return refuse(format!(
                "{} cannot be made writable, as it does not exist; create it, or take it out of \
                 `sandbox.write`",
                path.display()
            ));
        }
    }
    Ok(())
}
