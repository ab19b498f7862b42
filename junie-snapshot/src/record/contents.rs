//! Reads one file or link, and stores it without its secrets.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use super::walk::{Found, Kind};
use crate::snapshot::Entry;
use crate::stamp::Stamp;
use crate::{Content, Digest, Error, Node, Redacted, Snapshot, Tree, files, secrets};

/// A larger file that is ignored is not searched for secrets.
const MAX_IGNORED_BYTES: u64 = 1 << 20;

/// Whether what is read goes into the store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    Yes,
    No,
}

/// The contents that held secrets which are no longer known, such as a key that has been replaced.
/// They stay out of the store for as long as they do not change.
#[derive(Default)]
pub(crate) struct Withheld(HashMap<Digest, (Content, usize)>);

impl Withheld {
    pub(super) fn of(previous: &Snapshot, known_now: u32) -> Self {
        let withheld = |entry: &Entry| match entry.node?.content()? {
            content @ Content::Redacted {
                digest,
                fingerprint,
                ..
            } if fingerprint != known_now => Some((digest, (content, entry.secrets))),
            _ => None,
        };
        Self(previous.entries.iter().filter_map(withheld).collect())
    }

    fn get(&self, bytes: &[u8]) -> Option<(Content, usize)> {
        match self.0.is_empty() {
            true => None,
            false => self.0.get(&Digest::of(bytes)).copied(),
        }
    }
}

impl Tree {
    pub(super) fn read_entry(&self, found: &Found, withheld: &Withheld) -> Result<Entry, Error> {
        let (path, stamp) = (found.path.under(&self.root), found.stamp);
        let (node, secrets) = match found.kind {
            Kind::Folder => (Some(Node::Folder { mode: stamp.mode }), 0),
            Kind::File | Kind::Link => {
                let is_link = found.kind == Kind::Link;
                let (node, secrets) = self.read_node(&path, is_link, stamp, Keep::Yes, withheld)?;
                (Some(node), secrets)
            }
            Kind::IgnoredFile => {
                let bytes = files::read_regular(&path, MAX_IGNORED_BYTES).unwrap_or_default();
                (None, secrets::count(&*self.secrets, &bytes))
            }
            Kind::LeftOut => (None, 0),
        };
        Ok(Entry {
            path: found.path.clone(),
            node,
            stamp,
            secrets,
        })
    }

    /// Also says how many secrets it holds.
    pub(crate) fn read_node(
        &self,
        path: &Path,
        is_link: bool,
        stamp: Stamp,
        keep: Keep,
        withheld: &Withheld,
    ) -> Result<(Node, usize), Error> {
        let Stamp {
            size,
            changed,
            mode,
            ..
        } = stamp;
        let bytes = match is_link {
            true => files::read_link(path),
            false => files::read_regular(path, self.limits.file_bytes),
        };
        let (content, secrets) = match bytes {
            Ok(bytes) => match withheld.get(&bytes) {
                Some(earlier) => self.withhold_again(earlier)?,
                None => self.content(&bytes, keep)?,
            },
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                (Content::TooLarge { size, changed }, 0)
            }
            Err(_) => (Content::Unreadable { changed }, 0),
        };
        Ok(match is_link {
            true => (Node::Link { content }, secrets),
            false => (Node::File { mode, content }, secrets),
        })
    }

    /// Starts from the earlier copy, because only that is free of the earlier secrets.
    fn withhold_again(
        &self,
        (earlier, secrets): (Content, usize),
    ) -> Result<(Content, usize), Error> {
        let Content::Redacted {
            digest,
            copy,
            fingerprint,
        } = earlier
        else {
            return Ok((earlier, secrets));
        };
        let bytes = self.store.read(copy).unwrap_or_default();
        let further = self
            .secrets
            .redact(&bytes)
            .unwrap_or(Redacted { bytes, count: 0 });
        let copy = self.store.put(&further.bytes)?;
        Ok((
            Content::Redacted {
                digest,
                copy,
                fingerprint,
            },
            secrets + further.count,
        ))
    }

    fn content(&self, bytes: &[u8], keep: Keep) -> Result<(Content, usize), Error> {
        let put = |bytes: &[u8]| match keep {
            Keep::Yes => self.store.put(bytes),
            Keep::No => Ok(Digest::of(bytes)),
        };
        let Some(redacted) = self.secrets.redact(bytes) else {
            return Ok((Content::Stored(put(bytes)?), 0));
        };
        let digest = Digest::of(bytes);
        if keep == Keep::Yes {
            // It may have been stored before this secret was known.
            self.store.forget(digest)?;
        }
        let content = Content::Redacted {
            digest,
            copy: put(&redacted.bytes)?,
            fingerprint: self.secrets.fingerprint(),
        };
        Ok((content, redacted.count))
    }
}
