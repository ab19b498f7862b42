//! Files and folders that only their owner can read.

mod error;
mod walk;

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

pub use error::FileError;
pub use walk::{Access, Grants, is_out_of_reach};

/// How sure a write must be to last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Durability {
    /// The file is made anew for each turn.
    Scratch,
    /// The file must survive a power cut.
    Synced,
}

/// Makes a folder and those above it, for the owner alone.
pub fn create_dir(folder: &Path) -> Result<(), FileError> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(folder)
        .map_err(FileError::of("create", folder))
}

/// Replaces the file in one step, so that a link in its place is not followed either.
pub fn write(file: &Path, content: &str, durability: Durability) -> Result<(), FileError> {
    write_bytes(file, content.as_bytes(), durability)
}

/// As [`write()`], for content that need not be text.
pub fn write_bytes(file: &Path, content: &[u8], durability: Durability) -> Result<(), FileError> {
    let folder = file.parent().unwrap_or(Path::new("."));
    create_dir(folder)?;
    let replace = || -> io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.as_file_mut().write_all(content)?;
        if durability == Durability::Synced {
            draft.as_file().sync_all()?;
        }
        draft.persist(file)?;
        Ok(())
    };
    replace().map_err(FileError::of("write", file))?;
    if durability == Durability::Synced {
        // Windows and some file systems cannot sync a folder. The file is in place either way.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

/// Removes a file, a link or a whole folder, if there is one. No link is followed, and a
/// read-only folder inside, as Go makes them, is no obstacle.
pub fn remove(path: &Path) -> Result<(), FileError> {
    let attempt = || {
        let kind = fs::symlink_metadata(path)?.file_type();
        // On Windows only this call removes a link to a folder.
        match kind.is_dir() || kind.is_symlink() {
            true => fs::remove_dir_all(path),
            false => fs::remove_file(path),
        }
    };
    let mut removed = attempt();
    if matches!(&removed, Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied) {
        let mut grants = Grants::default();
        let mut read_only = Vec::new();
        // The second attempt says what is still in the way.
        let _ = grants.walk(path, Access::ChangeFolder, |file, metadata| {
            // Some of Windows' file systems remove no such file.
            if cfg!(windows) && metadata.permissions().readonly() {
                read_only.push(file);
            }
        });
        for file in read_only {
            grants.grant(&file, Access::WriteFile);
        }
        removed = attempt();
    }
    match removed {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.map_err(FileError::of("remove", path)),
    }
}

/// Removes what is in a folder, if there is one. A link in its place is itself removed.
pub fn empty(folder: &Path) -> Result<(), FileError> {
    if !fs::symlink_metadata(folder).is_ok_and(|metadata| metadata.is_dir()) {
        return remove(folder);
    }
    let mut grants = Grants::default();
    grants.grant(folder, Access::ChangeFolder);
    let entries = fs::read_dir(folder).map_err(FileError::of("list", folder))?;
    let removals = entries.flatten().map(|entry| remove(&entry.path()));
    removals.fold(Ok(()), Result::and)
}

/// Makes a symbolic link at `place`.
#[cfg(unix)]
pub fn link(target: &Path, place: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, place)
}

/// Makes a symbolic link at `place`. It takes a privilege that most Windows users lack.
#[cfg(windows)]
pub fn link(target: &Path, place: &Path) -> io::Result<()> {
    match target.is_dir() {
        true => std::os::windows::fs::symlink_dir(target, place)?,
        false => std::os::windows::fs::symlink_file(target, place)?,
    }
    // Wine reports success, and makes no link.
    place.symlink_metadata().map(drop)
}

/// Opens a file that was seen to be a regular one. A link or a FIFO that has taken its place
/// since is neither followed nor waited for.
pub fn open_regular(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(options, libc::O_NOFOLLOW | libc::O_NONBLOCK);
    let file = options.open(path)?;
    match file.metadata()?.is_file() {
        true => Ok(file),
        false => Err(io::ErrorKind::NotFound.into()),
    }
}
