//! Keeps secrets out of the store.

use std::fmt::Debug;
use std::io::{self, Read};

const CHUNK: u64 = 8 << 20;
/// A secret that lies across two chunks is found if it is shorter than this.
const OVERLAP: usize = 64 << 10;

/// The values that must never be stored.
pub trait Secrets: Debug + Send + Sync {
    /// `content` with each secret replaced by a marker, or `None` if it holds none.
    fn redact(&self, content: &[u8]) -> Option<Redacted>;

    /// A number that changes when the set of secrets does, so that files are searched again.
    fn fingerprint(&self) -> u32;
}

/// A content from which secrets were removed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redacted {
    /// What is left, with a marker for each secret.
    pub bytes: Vec<u8>,
    /// How many were removed.
    pub count: usize,
}

/// For a caller who knows no secrets.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoSecrets;

impl Secrets for NoSecrets {
    fn redact(&self, _: &[u8]) -> Option<Redacted> {
        None
    }

    fn fingerprint(&self) -> u32 {
        0
    }
}

pub(crate) fn count(secrets: &dyn Secrets, content: &[u8]) -> usize {
    secrets.redact(content).map_or(0, |found| found.count)
}

/// Searches a content that is too large to hold in memory.
pub(crate) fn found_in(secrets: &dyn Secrets, mut reader: impl Read) -> io::Result<bool> {
    let mut window = Vec::new();
    while reader.by_ref().take(CHUNK).read_to_end(&mut window)? > 0 {
        if secrets.redact(&window).is_some() {
            return Ok(true);
        }
        window.drain(..window.len().saturating_sub(OVERLAP));
    }
    Ok(false)
}
