//! What opens besides the project: its repository, and the folders that ordinary tools write.

use std::path::PathBuf;

use junie_git::{Checkout, Repository};
use junie_trust::Route;

use super::notes::Place;
use super::{Layout, Refusal, SandboxMode};
use crate::resolved::Rule;
use crate::{Profile, real_path};

const SHARED_MEMORY: &str = "/dev/shm";
const SHARED_TEMPORARY: &str = "/tmp";
/// What a commit in a linked worktree writes. They open even if the whole `.git` cannot.
const COMMIT_FOLDERS: [&str; 6] = ["objects", "refs", "logs", "reftable", "rr-cache", "lfs"];

/// An agent that removes its checkout's `.git` must not get the checkout around that one.
pub(super) fn repository(layout: &Layout, earlier: Option<&Place>) -> Repository {
    let found = Repository::of(&layout.project, &layout.home);
    let earlier_top = earlier.and_then(|place| place.top.as_ref());
    match (found.checkout(), earlier_top) {
        (Some(now), Some(top)) if *top != now.top && top.starts_with(&now.top) => {
            let dot_git = now.top.join(".git");
            Repository::Unconfirmed { dot_git }
        }
        _ => found,
    }
}

/// The user may name the project by way of a link. But where it was a real folder before, in a
/// place that the agent could write, the agent may have put the link there.
pub(super) fn distrust_links(
    profile: Profile,
    layout: &Layout,
    project: &Route,
    earlier: Option<Place>,
) -> Profile {
    let moved = earlier.filter(|place| place.real != project.real);
    let around = moved.into_iter().flat_map(|place| {
        let shared = [SHARED_TEMPORARY, SHARED_MEMORY].map(PathBuf::from);
        shared.into_iter().chain(place.top)
    });
    profile.with(Rule::DistrustLinks, around.chain([layout.project.clone()]))
}

/// What ordinary tools expect to write, and what must not open with it.
pub(super) fn optional_folders(
    profile: Profile,
    mode: SandboxMode,
    layout: &Layout,
    checkout: Option<&Checkout>,
) -> Result<Profile, Refusal> {
    let shared_memory = real_path(SHARED_MEMORY.as_ref())?;
    let profile = profile
        .write_if_safe(Some(shared_memory).filter(|folder| folder.is_dir()))
        .with(Rule::Scratch, [scratch_folder(layout)?])
        .protect([&layout.home, &layout.project])
        .protect(layout.trusted.iter().chain(&layout.tools_read));
    let folders = checkout.into_iter();
    let folders = folders.flat_map(|checkout| [&checkout.top, &checkout.common_dir]);
    if mode != SandboxMode::Workspace {
        return Ok(profile.protect(folders));
    }
    let linked = checkout.filter(|checkout| checkout.is_linked());
    let commit_folders = |tree: &Checkout| COMMIT_FOLDERS.map(|name| tree.common_dir.join(name));
    Ok(profile
        .write_if_safe([real_path(SHARED_TEMPORARY.as_ref())?])
        .write_if_safe(folders)
        .write_if_safe(linked.into_iter().flat_map(commit_folders))
        .protect(linked.and_then(Checkout::main_top)))
}

/// The shared folders that any other turn may have had open. One that holds the home never opens.
pub(super) fn shared_folders(layout: &Layout) -> impl Iterator<Item = PathBuf> {
    let home = real_path(&layout.home).unwrap_or_default();
    let folders = [SHARED_TEMPORARY, SHARED_MEMORY].into_iter();
    let folders = folders.flat_map(|folder| real_path(folder.as_ref()));
    folders.filter(move |folder| !home.starts_with(folder))
}

pub(super) fn scratch_folder(layout: &Layout) -> Result<PathBuf, Refusal> {
    Ok(real_path(SHARED_TEMPORARY.as_ref())?.join(layout.agent))
}
