//! When a session is cleaned, and how much of it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use junie_env::files::{self, Access, Durability, FileError, Grants};
use junie_scrub::KnownSecrets;

use super::clock::ClockWatch;
use super::{changed, logged_keys, mask};
use crate::SessionLock;
use crate::session::StoredSession;

/// An empty file in the session's root that says what the next clean-up has to cover.
#[derive(Clone, Copy)]
enum Mark {
    /// It exists from a turn's start to the end of its clean-up, and dates that start.
    Unclean,
    /// The whole session has been masked once. Version 0.1.0 left out most of the home.
    HomeMasked,
    /// Processes were left running, and may write a key between turns.
    Daemons,
}

impl Mark {
    fn path(self, dir: &StoredSession) -> PathBuf {
        dir.root().join(match self {
            Self::Unclean => "unclean",
            Self::HomeMasked => "home-masked",
            Self::Daemons => "daemons",
        })
    }

    fn is_set(self, dir: &StoredSession) -> bool {
        self.path(dir).exists()
    }

    fn set(self, dir: &StoredSession) -> Result<(), FileError> {
        files::write(&self.path(dir), "", Durability::Scratch)
    }
}

/// Which keys to mask.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    Known,
    /// Those of an earlier turn too, which may have been rotated since.
    KnownAndLogged,
}

impl SessionLock {
    /// Cleans the whole session, without waiting for the next turn: removes `mcp.json` and the
    /// temporary files, and masks `secrets` and any key that is logged beside its variable's name.
    ///
    /// # Errors
    ///
    /// For the first file that could not be cleaned. The others have been.
    pub fn recover(&self, secrets: &KnownSecrets) -> Result<(), FileError> {
        clean(&self.dir, secrets, Keys::KnownAndLogged, None)
    }
}

impl StoredSession {
    /// Notes that a turn has left processes running. From now on each turn also masks what has
    /// changed since the one before. Call it while the session is locked.
    ///
    /// # Errors
    ///
    /// If the note cannot be written.
    pub fn note_daemons(&self) -> Result<(), FileError> {
        Mark::Daemons.set(self)
    }
}

/// Masks what a killed adapter left, or one that does not clean up and ran the turns since ours.
pub(crate) fn recover(
    dir: &StoredSession,
    secrets: &KnownSecrets,
    clock: ClockWatch,
) -> Result<(), FileError> {
    reopen_root(dir);
    let last_start = modified(&dir.last_turn_file()).filter(|_| Mark::HomeMasked.is_set(dir));
    // Only our own clean-up removes the folder of `mcp.json`.
    let is_clean = last_start.is_some()
        && !Mark::Unclean.is_set(dir)
        && !Mark::Daemons.is_set(dir)
        && !dir.assets("mcp").exists();
    if is_clean {
        return Ok(());
    }
    clean(
        dir,
        secrets,
        Keys::KnownAndLogged,
        last_start.map(|start| clock.earliest(start)),
    )
}

/// Begins a turn, after [`recover`].
pub(crate) fn mark_unclean(dir: &StoredSession) -> Result<(), FileError> {
    if !Mark::HomeMasked.is_set(dir) {
        Mark::HomeMasked.set(dir)?;
    }
    Mark::Unclean.set(dir)
}

/// Removes `mcp.json` and the temporary files, and masks `secrets` in what the turn changed.
pub(crate) fn after_turn(
    dir: &StoredSession,
    secrets: &KnownSecrets,
    clock: ClockWatch,
) -> Result<(), FileError> {
    reopen_root(dir);
    let start = modified(&Mark::Unclean.path(dir));
    clean(
        dir,
        secrets,
        Keys::Known,
        start.map(|start| clock.earliest(start)),
    )?;
    files::remove(&Mark::Unclean.path(dir))
}

/// The janitor's work. The adapter may have died at any point, even in [`recover`].
pub(super) fn after_kill(
    dir: &StoredSession,
    secrets: &KnownSecrets,
    clock: ClockWatch,
) -> Result<(), FileError> {
    recover(dir, secrets, clock)?;
    files::remove(&Mark::Unclean.path(dir))
}

/// Goes on after a failure, and reports the first.
fn clean(
    dir: &StoredSession,
    secrets: &KnownSecrets,
    keys: Keys,
    since: Option<SystemTime>,
) -> Result<(), FileError> {
    // A link in the root's place is followed only to a session that the user has moved.
    if dir.root().is_symlink() && !dir.config_file().exists() {
        return Ok(());
    }
    let removed = remove_turn_assets(dir).and(files::empty(&dir.root().join("tmp")));
    let mut grants = Grants::default();
    let (mut files, mut walked) = changed::files(dir, since, &mut grants);
    let own_count = files.len();
    // Without a date, no turn of this session has written the project's caches yet.
    if let Some(since) = since.or_else(|| modified(&Mark::HomeMasked.path(dir))) {
        let (cached, cache_walked) = changed::cached_files(dir, since, &mut grants);
        files.extend(cached);
        walked = walked.and(cache_walked);
    }
    let mut masked = mask::all(&files, secrets);
    if keys == Keys::KnownAndLogged {
        // What looks like a logged key in a dependency's sources is none of this session's.
        masked = masked.and(mask::all(&files, &logged_keys::find(&files[..own_count])));
    }
    masked.and(walked).and(removed)
}

/// If a tool has closed the root, no mark can be read and no turn staged, so it stays open.
fn reopen_root(dir: &StoredSession) {
    let mut grants = Grants::default();
    grants.grant(&dir.root(), Access::ChangeFolder);
    grants.keep();
}

/// The MCP config may hold tokens, and a copy of the relay is large.
fn remove_turn_assets(dir: &StoredSession) -> Result<(), FileError> {
    let folder = dir.assets("mcp");
    let assets = folder.parent().unwrap_or(&folder);
    if assets.is_symlink() {
        return files::remove(assets);
    }
    let mut grants = Grants::default();
    grants.grant(assets, Access::ChangeFolder);
    files::remove(&folder).and(files::remove(&dir.assets("relay")))
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata()
        .and_then(|metadata| metadata.modified())
        .ok()
}
