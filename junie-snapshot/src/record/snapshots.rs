//! Puts a snapshot together, and reads only what the last one cannot vouch for.

use std::num::NonZero;
use std::{fs, thread};

use super::contents::Withheld;
use super::walk::{Found, Kind, Walk};
use crate::rules::Rules;
use crate::snapshot::{Entry, Epoch};
use crate::{Content, Error, Node, Snapshot, Tree, TreePath};

/// Fewer files are read sooner than a thread starts.
const FILES_PER_THREAD: usize = 64;
/// Each thread holds one file in memory.
const MAX_THREADS: usize = 4;

impl Tree {
    /// Records the tree by the ignore rules that it has now. Files that have not changed since
    /// `previous`, whose contents must still be in the store, are not read again.
    ///
    /// # Errors
    ///
    /// If the tree is past its [`Limits`](crate::Limits), or the store cannot be written.
    pub fn snapshot(&self, previous: Option<&Snapshot>) -> Result<Snapshot, Error> {
        self.record(previous, None)
    }

    /// Records the tree by the ignore rules of `before`, to compare the two. So an edit to a
    /// `.gitignore` in between neither hides a change nor makes an old file look new.
    ///
    /// # Errors
    ///
    /// As for [`Tree::snapshot`].
    pub fn snapshot_after(&self, before: &Snapshot) -> Result<Snapshot, Error> {
        self.record(Some(before), Some(before))
    }

    fn record(
        &self,
        previous: Option<&Snapshot>,
        decider: Option<&Snapshot>,
    ) -> Result<Snapshot, Error> {
        let started = self.store.now()?;
        let epoch = Epoch {
            secrets: self.secrets.fingerprint(),
            boot: fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default(),
            file_bytes: self.limits.file_bytes,
        };
        let mut walk = Walk::run(self, decider)?;
        let withheld = previous
            .map(|it| Withheld::of(it, epoch.secrets))
            .unwrap_or_default();
        let previous = previous.filter(|previous| previous.epoch == epoch);
        let (mut entries, unread) = take_over(walk.found, previous);
        entries.extend(self.read_all(&unread, &withheld)?);
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        // Two names can be the same once their secrets are out.
        entries.dedup_by(|a, b| a.path == b.path);

        for folders in [&mut walk.repositories, &mut walk.unlisted] {
            folders.retain(|folder| self.is_clean(folder));
        }
        let mut snapshot = Snapshot {
            started,
            epoch,
            entries,
            rules: Rules::default(),
            repositories: walk.repositories,
            unlisted: walk.unlisted,
        };
        snapshot.rules = self.rules_to_keep(walk.rules.into_owned(), &snapshot);
        Ok(snapshot)
    }

    fn read_all(&self, unread: &[Found], withheld: &Withheld) -> Result<Vec<Entry>, Error> {
        let threads = match unread.len() / FILES_PER_THREAD {
            0 | 1 => 1,
            wanted => {
                let cores = thread::available_parallelism().map_or(1, NonZero::get);
                wanted.min(cores).min(MAX_THREADS)
            }
        };
        let read_share = |share: usize| -> Result<Vec<Entry>, Error> {
            let own = unread.iter().skip(share).step_by(threads);
            own.map(|found| self.read_unless_secret_name(found, withheld))
                .collect()
        };
        thread::scope(|scope| {
            let others: Vec<_> = (1..threads)
                .map(|share| scope.spawn(move || read_share(share)))
                .collect();
            let mut entries = read_share(0)?;
            for other in others {
                let share = other.join();
                entries.extend(share.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok(entries)
        })
    }

    fn read_unless_secret_name(&self, found: &Found, withheld: &Withheld) -> Result<Entry, Error> {
        let Some(redacted) = self.secrets.redact(found.path.as_bytes()) else {
            return self.read_entry(found, withheld);
        };
        Ok(Entry {
            path: TreePath::new(redacted.bytes).unwrap_or_default(),
            node: None,
            stamp: found.stamp,
            secrets: redacted.count,
        })
    }

    /// What was recorded stays recorded, so of the tracked files only the missing ones are needed.
    fn rules_to_keep(&self, mut rules: Rules, snapshot: &Snapshot) -> Rules {
        let is_needed = |path: &TreePath| !snapshot.has(path) && self.is_clean(path);
        rules.tracked.retain(is_needed);
        rules.folders.retain(|folder, _| self.is_clean(folder));
        for folder in rules.folders.values_mut() {
            if let Some(redacted) = self.secrets.redact(&folder.patterns) {
                folder.patterns = redacted.bytes;
            }
        }
        rules
    }

    fn is_clean(&self, path: &TreePath) -> bool {
        self.secrets.redact(path.as_bytes()).is_none()
    }
}

/// Splits what was found into the entries that `previous` vouches for, and the rest.
fn take_over(found: Vec<Found>, previous: Option<&Snapshot>) -> (Vec<Entry>, Vec<Found>) {
    let Some(previous) = previous else {
        return (Vec::new(), found);
    };
    let (mut entries, mut unread) = (Vec::with_capacity(found.len()), Vec::new());
    let mut earlier = previous.entries.iter().peekable();
    for found in found {
        while earlier.next_if(|entry| entry.path < found.path).is_some() {}
        match earlier.next_if(|entry| entry.path == found.path) {
            Some(entry) if still_holds(entry, &found, previous.started) => entries.push(Entry {
                path: found.path,
                ..*entry
            }),
            _ => unread.push(found),
        }
    }
    (entries, unread)
}

fn still_holds(entry: &Entry, found: &Found, read_after: i64) -> bool {
    let is_same_kind = match entry.node {
        Some(Node::File { content, .. }) => {
            found.kind == Kind::File && !matches!(content, Content::Unreadable { .. })
        }
        Some(Node::Link { .. }) => found.kind == Kind::Link,
        Some(Node::Folder { .. }) => found.kind == Kind::Folder,
        None => matches!(found.kind, Kind::IgnoredFile | Kind::LeftOut),
    };
    is_same_kind && entry.stamp == found.stamp && entry.stamp.is_settled_by(read_after)
}
