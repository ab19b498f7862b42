//! Chooses a project's state folder, though Junie may have rewritten the project's `.git`.
//!
//! A repository's subfolders and worktrees share a state folder, and only `.git` says which
//! repository a folder belongs to. What Junie cannot rewrite is where its last turn was recorded.

use std::fs;
use std::path::{Path, PathBuf};

use junie_env::{ProjectHomes, SessionDir, Vars, project_home, project_homes};

use crate::session::StoredSession;

/// The state folder of `project`. It is the one that One Works would use, unless that could be
/// another project's.
///
/// # Errors
///
/// If the user's home is unknown.
pub fn state_folder(vars: &Vars, project: &Path) -> Result<PathBuf, junie_env::Error> {
    let homes = ProjectHomes::of(vars, project)?;
    if let Some(earlier) = home_before_link(vars, project) {
        return Ok(earlier);
    }
    let real = project.canonicalize().unwrap_or_else(|_| project.into());
    let is_here = |last: PathBuf| last.canonicalize().unwrap_or(last) == real;
    let ran_here = |home: &Path| last_projects(home).any(is_here);
    if homes.claimed == homes.of_folder || ran_here(&homes.claimed) {
        return Ok(homes.claimed);
    }
    let mut others = project_homes(vars).unwrap_or_default().into_iter();
    Ok(
        match others.find(|home| *home != homes.claimed && ran_here(home)) {
            None => homes.confirmed(),
            // The `.git` has changed since that turn, and is now broken or forged.
            Some(earlier) if !homes.is_confirmed || earlier == homes.of_checkout => earlier,
            // The folder may as well have been given to another repository, so it gets neither's.
            Some(_) => homes.of_folder,
        },
    )
}

/// Where a folder of a checkout has become a link since a turn ran in it, that turn's state folder.
/// Its sandbox notes tell that the link may be Junie's.
fn home_before_link(vars: &Vars, project: &Path) -> Option<PathBuf> {
    let project = std::path::absolute(project).ok()?;
    let links = project.ancestors().filter(|step| step.is_symlink());
    let mut homes = links.filter_map(|link| project_home(vars, link.parent()?).ok());
    homes.find(|home| last_projects(home).any(|last| last == project))
}

/// The project of each session's last turn.
fn last_projects(home: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(SessionDir::parent_folder(home));
    entries.into_iter().flatten().filter_map(move |entry| {
        let name = entry.ok()?.file_name().to_str()?.parse().ok()?;
        Some(StoredSession::new(home, name).last_turn()?.project.into())
    })
}
