//! Frees space: deletes the contents that nothing needs, and the oldest turns past the cap.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use junie_snapshot::Digest;

use crate::archive::{Archive, paths_in};
use crate::locks::Lock;
use crate::record::{Record, Stage};
use crate::timeline::{append_line, read_record, read_snapshot};
use crate::{Error, Timeline};

/// A clean-up reads every record, so it waits until this part of the cap has been added.
const SLACK: u64 = 32;
const DROPPED: &str = "it was dropped to keep the snapshots within their size limit";

/// A recorded turn, and what it takes up.
struct Kept {
    record: Record,
    digests: HashSet<Digest>,
    /// In its own files.
    bytes: u64,
}

impl Timeline {
    /// Deletes the session's records and saved copies, and the contents that only it needed.
    ///
    /// # Errors
    ///
    /// [`Error::Files`] if something cannot be deleted.
    pub fn remove(&self) -> Result<(), Error> {
        if !self.folder.exists() {
            return Ok(());
        }
        let alone = self.archive.own_contents()?;
        remove(&self.folder)?;
        self.archive.clean_up(&alone)
    }
}

impl Archive {
    /// It does not wait for others, and does not fail. The next turn tries again.
    pub(crate) fn clean_up_if_due(&self) {
        let added = self.store.take_bytes_added();
        if added == 0 || append_line(&self.tally(), &added.to_string()).is_err() {
            return;
        }
        let tally = fs::read_to_string(self.tally()).unwrap_or_default();
        let total: u64 = tally
            .lines()
            .filter_map(|line| line.parse::<u64>().ok())
            .sum();
        if total >= self.cap / SLACK
            && let Some(alone) = self.try_own_contents()
        {
            let _ = self.clean_up(&alone);
        }
    }

    fn clean_up(&self, _alone: &Lock) -> Result<(), Error> {
        let mut turns = self.kept_turns()?;
        turns.sort_by_key(|turn| (turn.record.started_at, turn.record.position));
        let mut users: HashMap<Digest, usize> = HashMap::new();
        let of_turns = turns.iter().flat_map(|turn| turn.digests.iter().copied());
        for digest in of_turns.chain(self.keep_latest_snapshots(&turns)?) {
            *users.entry(digest).or_default() += 1;
        }

        let sizes = self.store.sizes();
        let size = |digest: &Digest| sizes.get(digest).copied().unwrap_or(0);
        let mut total = users
            .keys()
            .map(size)
            .chain(turns.iter().map(|it| it.bytes))
            .sum::<u64>();
        // The newest stays, whatever its size.
        turns.pop();
        for turn in turns.into_iter().filter(|turn| self.may_drop(&turn.record)) {
            if total <= self.cap {
                break;
            }
            total -= turn.bytes;
            for digest in &turn.digests {
                users.entry(*digest).and_modify(|count| *count -= 1);
                total -= if users[digest] == 0 { size(digest) } else { 0 };
            }
            self.drop_turn(turn.record)?;
        }

        self.store
            .retain(|digest| users.get(&digest).is_some_and(|&count| count > 0))?;
        remove(&self.scratch())?;
        remove(&self.tally())
    }

    fn kept_turns(&self) -> Result<Vec<Kept>, Error> {
        let files = paths_in(&self.sessions()).flat_map(|session| paths_in(&session));
        let mut turns = Vec::new();
        for file in files.filter(|file| file.extension().is_some_and(|it| it == "json")) {
            let Some(record) = read_record(&file)? else {
                continue;
            };
            let timeline = self.session(&record.session);
            let opening = timeline.opening_file(record.position);
            let mut digests = HashSet::from_iter(record.digests());
            match record.stage {
                Stage::Open(_) => {
                    digests.extend(read_snapshot(&opening).iter().flat_map(|it| it.digests()))
                }
                _ => remove(&opening)?,
            }
            let own_files = [file, opening, timeline.saved(record.position)];
            let bytes = own_files.iter().map(|path| size_on_disk(path)).sum();
            turns.push(Kept {
                record,
                digests,
                bytes,
            });
        }
        Ok(turns)
    }

    /// Deletes the latest snapshots of checkouts that are gone or have no session, and gives the
    /// contents of the others.
    fn keep_latest_snapshots(&self, turns: &[Kept]) -> Result<Vec<Digest>, Error> {
        let roots: HashSet<&PathBuf> = turns.iter().map(|turn| &turn.record.root).collect();
        let roots = roots.into_iter().filter(|root| root.exists());
        let wanted: HashSet<PathBuf> = roots.map(|root| self.latest_snapshot(root)).collect();
        let mut digests = Vec::new();
        for file in paths_in(&self.checkouts()) {
            match read_snapshot(&file).filter(|_| wanted.contains(&file)) {
                Some(snapshot) => digests.extend(snapshot.digests()),
                None => remove(&file)?,
            }
        }
        Ok(digests)
    }

    /// What an undo or a redo replaced may be the user's own work, so it stays with the session.
    fn may_drop(&self, record: &Record) -> bool {
        match &record.stage {
            _ if !record.restores.is_empty() => false,
            Stage::Open(_) => !self.is_announced(&record.session),
            Stage::Closed(effects) => effects.touches_files() || self.has_saved(record),
            Stage::Unrecorded(_) => false,
        }
    }

    fn has_saved(&self, record: &Record) -> bool {
        self.session(&record.session)
            .saved(record.position)
            .exists()
    }

    fn drop_turn(&self, mut record: Record) -> Result<(), Error> {
        let timeline = self.session(&record.session);
        record.stage = Stage::Unrecorded(DROPPED.to_owned());
        timeline.write(&record)?;
        remove(&timeline.opening_file(record.position))?;
        remove(&timeline.saved(record.position))
    }

    /// How many bytes were added since the last clean-up, as lines to add up.
    fn tally(&self) -> PathBuf {
        self.folder.join("added")
    }
}

fn size_on_disk(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => paths_in(path).map(|it| size_on_disk(&it)).sum(),
        metadata => metadata.map_or(0, |it| it.len()),
    }
}

fn remove(path: &Path) -> Result<(), Error> {
    let removed = match path.is_dir() {
        true => fs::remove_dir_all(path),
        false => fs::remove_file(path),
    };
    match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => Ok(removed.map_err(junie_snapshot::Error::io("delete", path))?),
    }
}
