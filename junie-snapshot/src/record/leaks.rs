//! Finds the files into which a secret was written between two snapshots.

use std::collections::HashMap;
use std::io::{Read, Seek, SeekFrom};

use crate::snapshot::Entry;
use crate::{Content, Snapshot, Tree, TreePath, files, secrets};

/// How much of a file that is too large to store is searched.
const MAX_SEARCHED_BYTES: u64 = 256 << 20;

impl Tree {
    /// The files that hold more secrets in `after` than they did in `before`. A file that was only
    /// moved is not among them. Ignored files of up to 1 MiB count, unless their folder is ignored.
    pub fn new_secrets(&self, before: &Snapshot, after: &Snapshot) -> Vec<TreePath> {
        let holders = |snapshot: &Snapshot| -> HashMap<_, _> {
            let entries = snapshot.entries.iter().filter(|entry| entry.secrets > 0);
            entries
                .filter_map(|it| Some((it.stamp.identity()?, it.secrets)))
                .collect()
        };
        let (by_identity, still_there) = (holders(before), holders(after));
        let is_gone = |entry: &&Entry| {
            entry.secrets > 0
                && after.entry(&entry.path).is_none_or(|it| it.secrets == 0)
                && entry
                    .stamp
                    .identity()
                    .is_none_or(|it| !still_there.contains_key(&it))
        };
        // A file that was copied and then deleted is known by its size, as an ignored one has no digest.
        let gone = before.entries.iter().filter(is_gone);
        let mut gone_by_size: HashMap<_, _> = gone.map(|it| (it.stamp.size, it.secrets)).collect();

        let has_new = |entry: &&Entry| {
            let earlier = before.entry(&entry.path);
            if let Some(Content::TooLarge { .. }) = entry.node.and_then(|node| node.content()) {
                return self.large_file_gained_one(entry, earlier, before.started);
            }
            let same_file = || by_identity.get(&entry.stamp.identity()?).copied();
            entry.secrets > earlier.map_or(0, |earlier| earlier.secrets)
                && entry.secrets > same_file().unwrap_or(0)
                && entry.secrets > gone_by_size.remove(&entry.stamp.size).unwrap_or(0)
        };
        let leaks = after.entries.iter().filter(has_new);
        leaks.map(|entry| entry.path.clone()).collect()
    }

    /// What such a file held before is unknown, so only what is sure to be new is searched.
    fn large_file_gained_one(&self, entry: &Entry, earlier: Option<&Entry>, since: i64) -> bool {
        let is_large = |it: &Entry| it.stamp.size > self.limits.file_bytes;
        let start = match earlier {
            Some(earlier) if is_large(earlier) || earlier.secrets > 0 => earlier.stamp.size,
            None if entry.stamp.born.is_some_and(|born| born < since) => return false,
            _ => 0,
        };
        let search = || {
            let mut file = files::open_regular(&entry.path.under(&self.root))?;
            file.seek(SeekFrom::Start(start))?;
            secrets::found_in(&*self.secrets, file.take(MAX_SEARCHED_BYTES))
        };
        start < entry.stamp.size && search().unwrap_or(false)
    }
}
