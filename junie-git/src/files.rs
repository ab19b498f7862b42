//! Reads Git's small files, which anybody may have replaced.

use std::fs;
use std::path::{Path, PathBuf};

const MAX_TEXT_BYTES: u64 = 1 << 20;

/// The path without links, or as it is if it does not exist.
pub(crate) fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Where a path that Git wrote into a file leads. A relative one starts at `base`.
pub(crate) fn resolve(base: &Path, written: &str) -> Option<PathBuf> {
    fs::canonicalize(base.join(written.trim())).ok()
}

pub(crate) fn text(file: &Path) -> Option<String> {
    String::from_utf8(bytes(file, MAX_TEXT_BYTES)?).ok()
}

/// Reads only a regular file, since reading a pipe would wait for ever.
pub(crate) fn bytes(file: &Path, max_bytes: u64) -> Option<Vec<u8>> {
    let metadata = file.metadata().ok()?;
    (metadata.is_file() && metadata.len() <= max_bytes).then(|| fs::read(file).ok())?
}
