//! Looks for keys in a folder, and changes nothing.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use junie_env::files::{self, FileError};
use junie_scrub::KnownSecrets;
use walkdir::WalkDir;

use super::changed::changed_at;
use super::mask::CHUNK;

/// What [`search_for_keys`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeySearch {
    /// How many files were read.
    pub files: usize,
    /// Those that hold a key.
    pub leaks: Vec<PathBuf>,
}

/// Reads the regular files in `folder`, or only those that have changed since a time. It follows
/// no link inside it, and passes over a folder that is missing or cannot be listed.
///
/// # Errors
///
/// If a file cannot be read.
pub fn search_for_keys(
    folder: &Path,
    since: Option<SystemTime>,
    secrets: &KnownSecrets,
) -> Result<KeySearch, FileError> {
    let mut search = KeySearch::default();
    for entry in WalkDir::new(folder).into_iter().flatten() {
        let is_due =
            |metadata: std::fs::Metadata| metadata.is_file() && changed_at(&metadata) >= since;
        if entry.metadata().is_ok_and(is_due) {
            search.files += 1;
            let path = entry.path();
            if holds_key(path, secrets).map_err(FileError::of("read", path))? {
                search.leaks.push(entry.into_path());
            }
        }
    }
    Ok(search)
}

fn holds_key(path: &Path, secrets: &KnownSecrets) -> io::Result<bool> {
    let mut file = files::open_regular(path, File::options().read(true))?;
    let mut stream = secrets.stream();
    let (mut chunk, mut scrubbed) = (vec![0; CHUNK], Vec::new());
    while let length @ 1.. = file.read(&mut chunk)? {
        stream.push(&chunk[..length], &mut scrubbed);
        scrubbed.clear();
    }
    Ok(stream.finish(&mut scrubbed) > 0)
}
