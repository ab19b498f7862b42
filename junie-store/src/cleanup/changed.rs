//! Which of a session's files may hold a key that was not there before.

use std::fs::Metadata;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use junie_env::files::{Access, FileError, Grants};

use crate::session::StoredSession;

/// The regular files of the whole session that have changed since then, or all of them.
///
/// Junie's own records come first, as they are sure to hold its keys. The files can be reached
/// for as long as `grants` lives. The error is that of a folder which the list leaves out.
pub(super) fn files(
    dir: &StoredSession,
    since: Option<SystemTime>,
    grants: &mut Grants,
) -> (Vec<PathBuf>, Result<(), FileError>) {
    let since = since.and_then(|time| time.checked_sub(clock_step(time)));
    let mut files = Vec::new();
    // The dot leads through a root that the user has moved elsewhere and linked.
    let walked = grants.walk(
        &dir.root().join("."),
        Access::ListFolder,
        |path, metadata| {
            if changed_at(metadata) >= since {
                files.push(path);
            }
        },
    );
    let records = [dir.data(), dir.home().join(".junie")];
    files.sort_by_cached_key(|file| !records.iter().any(|folder| file.starts_with(folder)));
    (files, walked)
}

/// The same for the project's caches, which all its sessions write.
pub(super) fn cached_files(
    dir: &StoredSession,
    since: SystemTime,
    grants: &mut Grants,
) -> (Vec<PathBuf>, Result<(), FileError>) {
    let since = since.checked_sub(clock_step(since));
    let mut files = Vec::new();
    let walked = grants.walk(
        &dir.project_caches(),
        Access::ListFolder,
        |path, metadata| {
            if changed_at(metadata) >= since {
                files.push(path);
            }
        },
    );
    (files, walked)
}

/// How far the file system that gave this time may round another one down.
fn clock_step(time: SystemTime) -> Duration {
    match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(age) if age.subsec_nanos() > 0 => Duration::from_millis(20),
        _ => Duration::from_secs(2),
    }
}

/// The inode's time, which a copy that keeps timestamps cannot set back.
#[cfg(unix)]
pub(super) fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;

    let seconds = Duration::from_secs(metadata.ctime().unsigned_abs());
    let fraction = Duration::from_nanos(metadata.ctime_nsec().unsigned_abs());
    SystemTime::UNIX_EPOCH.checked_add(seconds + fraction)
}

#[cfg(not(unix))]
pub(super) fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok().max(metadata.created().ok())
}
