//! Overwrites keys in the files of a session, where Junie and its tools log their environment.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use junie_env::files::{self, Access, FileError, Grants};
use junie_scrub::KnownSecrets;

pub(super) const CHUNK: usize = 64 * 1024;

/// Goes on after a failure, and reports the first.
pub(super) fn all(files: &[PathBuf], secrets: &KnownSecrets) -> Result<(), FileError> {
    if secrets.is_empty() {
        return Ok(());
    }
    let mask = |file| mask_file(file, secrets).map_err(FileError::of("mask the keys in", file));
    let outcomes = files.iter().map(PathBuf::as_path).map(mask);
    outcomes.fold(Ok(()), Result::and)
}

/// A hard link's other names may be the user's own, so the session gets a copy to mask.
fn mask_file(path: &Path, secrets: &KnownSecrets) -> io::Result<()> {
    match mask_in_place(path, secrets) {
        Err(error) if error.kind() == io::ErrorKind::TooManyLinks => {
            replace_with_copy(path)?;
            mask_in_place(path, secrets)
        }
        other => other,
    }
}

/// It needs no free space and no second copy of a key.
fn mask_in_place(path: &Path, secrets: &KnownSecrets) -> io::Result<()> {
    let mut file = match open(path) {
        Err(error) if files::is_out_of_reach(&error) => return Ok(()),
        other => other?,
    };
    let mut stream = secrets.masking_stream();
    let mut patcher = Patcher {
        path,
        writer: None,
        offset: 0,
        original: Vec::with_capacity(CHUNK),
    };
    let mut masked = Vec::new();
    loop {
        let held = patcher.original.len();
        let mut next = Read::by_ref(&mut file).take(CHUNK as u64);
        let is_last = next.read_to_end(&mut patcher.original)? < CHUNK;
        stream.push(&patcher.original[held..], &mut masked);
        if is_last {
            stream.finish(&mut masked);
            return patcher.apply(&masked);
        }
        patcher.apply(&masked)?;
        masked.clear();
    }
}

/// Writes back only the bytes that differ, so that it cannot undo what another process, such as
/// the janitor of a session inside this one, masks meanwhile.
struct Patcher<'p> {
    path: &'p Path,
    /// Opened at the first key.
    writer: Option<File>,
    offset: u64,
    /// What has been read from `offset` on.
    original: Vec<u8>,
}

impl Patcher<'_> {
    fn apply(&mut self, masked: &[u8]) -> io::Result<()> {
        if !self.original.starts_with(masked) {
            let writer = match &mut self.writer {
                Some(writer) => writer,
                None => self.writer.insert(open_for_writing(self.path)?),
            };
            let mut at = 0;
            for run in masked.chunk_by(|left, right| (*left == b'*') == (*right == b'*')) {
                if !self.original[at..].starts_with(run) {
                    writer.seek(SeekFrom::Start(self.offset + at as u64))?;
                    writer.write_all(run)?;
                }
                at += run.len();
            }
        }
        self.original.drain(..masked.len());
        self.offset += masked.len() as u64;
        Ok(())
    }
}

/// Opens even a file of mode 000, and leaves its permissions as they were.
pub(super) fn open(path: &Path) -> io::Result<File> {
    let attempt = || files::open_regular(path, File::options().read(true));
    let mut grants = Grants::default();
    match attempt() {
        Err(_) if grants.grant(path, Access::ReadFile) => attempt(),
        result => result,
    }
}

fn open_for_writing(path: &Path) -> io::Result<File> {
    if link_count(&open(path)?)? > 1 {
        return Err(io::ErrorKind::TooManyLinks.into());
    }
    let mut grants = Grants::default();
    grants.grant(path, Access::WriteFile);
    files::open_regular(path, File::options().write(true))
}

#[cfg(unix)]
fn link_count(file: &File) -> io::Result<u64> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?))
}

#[cfg(windows)]
fn link_count(file: &File) -> io::Result<u64> {
    Ok(winapi_util::file::information(file)?.number_of_links())
}

fn replace_with_copy(path: &Path) -> io::Result<()> {
    let mut file = open(path)?;
    let folder = path.parent().unwrap_or(path);
    let mut grants = Grants::default();
    grants.grant(folder, Access::ChangeFolder);
    let mut copy = tempfile::NamedTempFile::new_in(folder)?;
    io::copy(&mut file, copy.as_file_mut())?;
    copy.as_file()
        .set_permissions(file.metadata()?.permissions())?;
    // Windows replaces no file that is open.
    drop(file);
    copy.persist(path)?;
    Ok(())
}
