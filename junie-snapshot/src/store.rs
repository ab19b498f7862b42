//! Keeps each content once, in a file that is named after its digest.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use sha2::{Digest as _, Sha256};
use tempfile::NamedTempFile;

use crate::stamp::Stamp;
use crate::{Digest, Error, files};

/// A folder of contents. Several processes can add to it at once. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Store {
    folder: Arc<Path>,
    bytes_added: Arc<AtomicU64>,
}

impl Store {
    /// The store in `folder`, which is made when it is first written to.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into().into(),
            bytes_added: Arc::default(),
        }
    }

    /// The content with this digest.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if it is missing or damaged.
    pub fn read(&self, digest: Digest) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.copy_to(digest, &mut bytes)
            .map_err(Error::io("read", &self.path(digest)))?;
        Ok(bytes)
    }

    /// How many bytes this value and its clones have added since the last call.
    pub fn take_bytes_added(&self) -> u64 {
        self.bytes_added.swap(0, Ordering::Relaxed)
    }

    /// The size of each content.
    pub fn sizes(&self) -> HashMap<Digest, u64> {
        let files = self.files();
        files
            .filter_map(|(digest, file)| Some((digest?, file.metadata().ok()?.len())))
            .collect()
    }

    /// Deletes every content but those to keep, and what killed writers left. Nobody may be adding
    /// to the store meanwhile.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if a file cannot be deleted.
    pub fn retain(&self, keep: impl Fn(Digest) -> bool) -> Result<(), Error> {
        for (digest, file) in self.files() {
            if !digest.is_some_and(&keep) {
                let path = file.path();
                files::remove_file(&path).map_err(Error::io("delete", &path))?;
            }
        }
        Ok(())
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn put(&self, bytes: &[u8]) -> Result<Digest, Error> {
        let digest = Digest::of(bytes);
        let path = self.path(digest);
        let is_new = write_once(&path, bytes).map_err(Error::io("write", &path))?;
        let added = if is_new { bytes.len() as u64 } else { 0 };
        self.bytes_added.fetch_add(added, Ordering::Relaxed);
        Ok(digest)
    }

    /// For a content that is too large to hold in memory.
    pub(crate) fn put_stream(&self, reader: impl Read) -> io::Result<Digest> {
        let mut file = temporary_in(&self.folder.join("0"))?;
        let digest = copy_and_digest(reader, &mut file)?;
        let path = self.path(digest);
        files::create_private_folder(path.parent().unwrap_or(&self.folder))?;
        let size = file.persist(path)?.metadata()?.len();
        self.bytes_added.fetch_add(size, Ordering::Relaxed);
        Ok(digest)
    }

    pub(crate) fn open(&self, digest: Digest) -> io::Result<File> {
        File::open(self.path(digest))
    }

    /// Fails, after writing it, if the content is not what its name says.
    pub(crate) fn copy_to(&self, digest: Digest, writer: impl Write) -> io::Result<()> {
        match copy_and_digest(self.open(digest)?, writer)? == digest {
            true => Ok(()),
            false => Err(io::Error::other("the saved copy is damaged")),
        }
    }

    pub(crate) fn forget(&self, digest: Digest) -> Result<(), Error> {
        let path = self.path(digest);
        files::remove_file(&path).map_err(Error::io("delete", &path))
    }

    /// The time by the clock that stamps files, which lags behind the system's.
    pub(crate) fn now(&self) -> Result<i64, Error> {
        let stamp = files::create_private_folder(&self.folder)
            .and_then(|()| tempfile::tempfile_in(&self.folder)?.metadata());
        Ok(Stamp::of(&stamp.map_err(Error::io("write in", &self.folder))?).modified)
    }

    fn path(&self, digest: Digest) -> PathBuf {
        let name = digest.to_string();
        self.folder.join(&name[..1]).join(name)
    }

    fn files(&self) -> impl Iterator<Item = (Option<Digest>, fs::DirEntry)> {
        let list = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
        list(self.folder.to_path_buf())
            .flat_map(move |folder| list(folder.path()))
            .map(|file| (file.file_name().to_str().and_then(Digest::parse), file))
    }
}

/// Says whether it had to write. A new file is written in place, because a rename would take as long
/// again. One that a kill or a power cut left short, or that another writer is at, is replaced.
fn write_once(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let folder = path.parent().unwrap_or(path);
    match files::create_private_file(path) {
        Ok(mut file) => file.write_all(bytes)?,
        Err(_) if fs::metadata(path).is_ok_and(|it| it.len() == bytes.len() as u64) => {
            return Ok(false);
        }
        Err(_) => {
            let mut file = temporary_in(folder)?;
            file.write_all(bytes)?;
            file.persist(path)?;
        }
    }
    Ok(true)
}

impl Digest {
    /// The digest of a regular file of any size.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is a link or a pipe.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        copy_and_digest(files::open_regular(path)?, io::sink())
    }
}

fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder).or_else(|_| {
        files::create_private_folder(folder)?;
        NamedTempFile::new_in(folder)
    })
}

pub(crate) fn copy_and_digest(mut reader: impl Read, mut writer: impl Write) -> io::Result<Digest> {
    let (mut hasher, mut chunk) = (Sha256::new(), [0; 32 << 10]);
    while let length @ 1.. = reader.read(&mut chunk)? {
        hasher.update(&chunk[..length]);
        writer.write_all(&chunk[..length])?;
    }
    Ok(Digest(hasher.finalize().into()))
}
