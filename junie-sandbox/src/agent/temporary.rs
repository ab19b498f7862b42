//! The agent's own temporary folder.
//!
//! Tools put sockets in it, and a socket's path has about 100 bytes. So it lies in `/var/tmp`,
//! inside a folder that is hidden from every session of this user.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::notes::short_hash;

#[derive(Clone, Debug)]
pub(super) struct Temporary {
    pub(super) path: PathBuf,
    /// The folder around the short path, which holds those of other sessions too.
    pub(super) shared_parent: Option<PathBuf>,
}

impl Temporary {
    /// The same session always gets the same path. It is `fallback` if `/var/tmp` cannot be used.
    pub(super) fn locate(agent: &str, fallback: &Path) -> Self {
        let shared_parent = os::users_folder(agent);
        let path = match &shared_parent {
            Some(parent) => parent.join(short_hash(fallback)),
            None => fallback.to_owned(),
        };
        Self {
            path,
            shared_parent,
        }
    }

    pub(super) fn create(&self) -> io::Result<()> {
        if let Some(parent) = &self.shared_parent {
            create_private(parent)?;
            os::claim(parent)?;
        }
        create_private(&self.path)
    }
}

pub(super) fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

pub(super) use os::create_shared;

#[cfg(unix)]
mod os {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    use rustix::fs::{Access, Mode, OFlags};
    use rustix::process::geteuid;

    use super::{Path, PathBuf, fs, io};

    const SHORT_PARENT: &str = "/var/tmp";

    /// `None` if it cannot be made, or if another user has taken the name.
    pub(super) fn users_folder(agent: &str) -> Option<PathBuf> {
        rustix::fs::access(SHORT_PARENT, Access::WRITE_OK).ok()?;
        let folder = Path::new(SHORT_PARENT).join(format!("{agent}-{}", geteuid().as_raw()));
        (folder.symlink_metadata().is_err() || is_own(&folder)).then_some(folder)
    }

    /// Checks that nobody took the name since it was chosen, and undoes any `chmod`.
    pub(super) fn claim(folder: &Path) -> io::Result<()> {
        if !is_own(folder) {
            return Err(io::Error::other("another user owns the folder above it"));
        }
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))
    }

    /// Makes a folder that every user's agent expects to write, with the mode of `/tmp`.
    pub(in super::super) fn create_shared(folder: &Path) -> io::Result<()> {
        fs::create_dir(folder)?;
        let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let made = rustix::fs::open(folder, flags, Mode::empty())?;
        Ok(rustix::fs::fchmod(made, Mode::from_raw_mode(0o1777))?)
    }

    fn is_own(folder: &Path) -> bool {
        let found = folder.symlink_metadata();
        found.is_ok_and(|found| found.is_dir() && found.uid() == geteuid().as_raw())
    }
}

#[cfg(not(unix))]
mod os {
    use super::{Path, PathBuf, fs, io};

    pub(super) fn users_folder(_agent: &str) -> Option<PathBuf> {
        None
    }

    pub(super) fn claim(_folder: &Path) -> io::Result<()> {
        Ok(())
    }

    pub(in super::super) fn create_shared(folder: &Path) -> io::Result<()> {
        fs::create_dir(folder)
    }
}
