//! What the file system says of a file, by which a change is seen without reading it.

use std::fs::Metadata;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

const SECOND: i64 = 1_000_000_000;

/// Times are in nanoseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub(crate) size: u64,
    pub(crate) mode: u32,
    pub(crate) modified: i64,
    /// On Unix this is the time that no program can set.
    pub(crate) changed: i64,
    pub(crate) inode: u64,
    /// `None` where the file system does not say.
    pub(crate) born: Option<i64>,
    /// Whether it is a file with more than one hard link.
    pub(crate) has_other_names: bool,
}

impl Stamp {
    #[cfg(unix)]
    pub(crate) fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;

        let time = |seconds: i64, nanos| seconds.saturating_mul(SECOND).saturating_add(nanos);
        Self {
            size: metadata.len(),
            mode: metadata.mode() & 0o7777,
            modified: time(metadata.mtime(), metadata.mtime_nsec()),
            changed: time(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
            born: metadata.created().ok().map(nanos),
            has_other_names: !metadata.is_dir() && metadata.nlink() > 1,
        }
    }

    #[cfg(not(unix))]
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(0, nanos);
        let mode = match (metadata.is_dir(), metadata.permissions().readonly()) {
            (true, _) => 0o755,
            (false, true) => 0o444,
            (false, false) => 0o644,
        };
        Self {
            size: metadata.len(),
            mode,
            modified,
            changed: modified,
            inode: 0,
            has_other_names: false,
            born: metadata.created().ok().map(nanos),
        }
    }

    /// Whether any later write must give another stamp, if the file was read after `time`. A write
    /// within one tick of the file system's clock does not, and some tick every two seconds.
    pub(crate) fn is_settled_by(&self, time: i64) -> bool {
        let tick = if self.changed % SECOND == 0 {
            2 * SECOND
        } else {
            0
        };
        self.changed.saturating_add(tick) < time
    }

    /// Stays the same through a rename. An inode alone does not do, because it is used again.
    pub(crate) fn identity(&self) -> Option<(u64, i64)> {
        // Windows' metadata has no inode, and files that were copied together share a time of birth.
        // With the size, a file is rarely taken for another, but an edit makes it a new one.
        let number = if cfg!(windows) { self.size } else { self.inode };
        Some((number, self.born?))
    }
}

fn nanos(time: SystemTime) -> i64 {
    let since = time.duration_since(SystemTime::UNIX_EPOCH);
    i64::try_from(since.unwrap_or_default().as_nanos()).unwrap_or(i64::MAX)
}
