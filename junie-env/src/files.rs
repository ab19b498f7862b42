//! Files and folders that only their owner can read.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::path::Path;

use crate::Error;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Durability {
    /// The file is made anew for each turn.
    Scratch,
    /// The file must survive a power cut.
    Synced,
}

pub(crate) fn create_dir(folder: &Path) -> Result<(), Error> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(folder)
        .map_err(Error::io("create", folder))
}

/// Replaces the file in one step, so that a link in its place is not followed either.
pub(crate) fn write(file: &Path, content: &str, durability: Durability) -> Result<(), Error> {
    let folder = file.parent().unwrap_or(Path::new("."));
    create_dir(folder)?;
    let replace = || -> io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.as_file_mut().write_all(content.as_bytes())?;
        if durability == Durability::Synced {
            draft.as_file().sync_all()?;
        }
        draft.persist(file)?;
        Ok(())
    };
    replace().map_err(Error::io("write", file))?;
    if durability == Durability::Synced {
        // Windows and some file systems cannot sync a folder. The file is in place either way.
        let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

/// Removes a file, a link or a whole folder, if there is one.
pub(crate) fn remove(path: &Path) -> Result<(), Error> {
    let removed = fs::symlink_metadata(path).and_then(|metadata| match metadata.is_file() {
        true => fs::remove_file(path),
        false => fs::remove_dir_all(path),
    });
    match removed {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.map_err(Error::io("remove", path)),
    }
}
