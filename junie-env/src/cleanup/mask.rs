//! Overwrites keys in Junie's own files, which hold its whole environment.

use std::collections::VecDeque;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use junie_scrub::KnownSecrets;

use crate::{Error, SessionDir};

/// The coarsest clock of a common file system.
const CLOCK_STEP: Duration = Duration::from_secs(2);
pub(crate) const CHUNK: usize = 64 * 1024;

/// The regular files that Junie may have written since then, or ever.
pub(crate) fn changed_files(
    dir: &SessionDir,
    since: Option<SystemTime>,
) -> Result<Vec<PathBuf>, Error> {
    let since = since.and_then(|time| time.checked_sub(CLOCK_STEP));
    let mut pending = vec![dir.data(), dir.cache()];
    if !dir.home().is_symlink() {
        pending.push(dir.home().join(".junie"));
    }
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.is_dir() => {
                let entries = fs::read_dir(&path).map_err(Error::io("look for keys in", &path))?;
                pending.extend(entries.flatten().map(|entry| entry.path()));
            }
            Ok(metadata) if metadata.is_file() && changed_at(&metadata) >= since => {
                files.push(path)
            }
            _ => {}
        }
    }
    Ok(files)
}

/// The inode's time, which a copy that keeps timestamps cannot set back.
#[cfg(unix)]
fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    let seconds = std::os::unix::fs::MetadataExt::ctime(metadata);
    SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds.unsigned_abs()))
}

#[cfg(not(unix))]
fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok().max(metadata.created().ok())
}

/// Goes on after a failure, and reports the first.
pub(crate) fn all(files: &[PathBuf], secrets: &KnownSecrets) -> Result<(), Error> {
    if secrets.is_empty() {
        return Ok(());
    }
    let mut outcome = Ok(());
    for file in files {
        outcome =
            outcome.and(mask_file(file, secrets).map_err(Error::io("mask the keys in", file)));
    }
    outcome
}

/// In place, so that it needs no free space and no second copy of a key.
fn mask_file(path: &Path, secrets: &KnownSecrets) -> io::Result<()> {
    let mut file = File::open(path)?;
    let mut stream = secrets.masking_stream();
    let mut patcher = Patcher {
        path,
        offset: 0,
        original: VecDeque::new(),
    };
    let (mut chunk, mut masked) = (vec![0; CHUNK], Vec::new());
    loop {
        let length = file.read(&mut chunk)?;
        if length == 0 {
            stream.finish(&mut masked);
            return patcher.apply(&masked);
        }
        patcher.original.extend(&chunk[..length]);
        stream.push(&chunk[..length], &mut masked);
        patcher.apply(&masked)?;
        masked.clear();
    }
}

/// Writes back only the pieces that differ.
struct Patcher<'p> {
    path: &'p Path,
    offset: u64,
    /// What has been read from `offset` on.
    original: VecDeque<u8>,
}

impl Patcher<'_> {
    fn apply(&mut self, masked: &[u8]) -> io::Result<()> {
        if !self.original.make_contiguous().starts_with(masked) {
            let mut file = open_for_writing(self.path)?;
            file.seek(SeekFrom::Start(self.offset))?;
            file.write_all(masked)?;
        }
        self.original.drain(..masked.len());
        self.offset += masked.len() as u64;
        Ok(())
    }
}

/// Opens even a read-only file, and leaves its permissions as they were.
fn open_for_writing(path: &Path) -> io::Result<File> {
    let permissions = fs::metadata(path)?.permissions();
    let mut writable = permissions.clone();
    #[cfg(unix)]
    std::os::unix::fs::PermissionsExt::set_mode(&mut writable, 0o600);
    #[cfg(not(unix))]
    #[allow(
        clippy::permissions_set_readonly_false,
        reason = "it widens access only on Unix"
    )]
    writable.set_readonly(false);

    fs::set_permissions(path, writable)?;
    let file = File::options().write(true).open(path);
    fs::set_permissions(path, permissions)?;
    file
}
