//! Fills the caches that a project's sessions have in common.
//!
//! Another session may be running in them. A sandbox opens each cache by itself and not the folder
//! above, so no session can put a link in a cache's place.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use junie_env::files::{self, Durability, FileError};

#[derive(Clone, Debug, Default)]
pub(crate) struct Caches {
    pub(crate) folders: BTreeSet<PathBuf>,
    /// What must stand directly in one of the folders. It is put back before every turn.
    pub(crate) fixed: BTreeMap<PathBuf, Fixed>,
    pub(crate) seeds: Vec<Seed>,
}

#[derive(Clone, Debug)]
pub(crate) enum Fixed {
    File(String),
    Link(PathBuf),
    Absent,
}

/// One of the user's downloads, which a cache gets unless it has its own.
#[derive(Clone, Debug)]
pub(crate) struct Seed {
    pub(crate) source: PathBuf,
    pub(crate) cache: PathBuf,
    /// Its path below the cache.
    pub(crate) place: PathBuf,
    pub(crate) means: Means,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Means {
    Link,
    /// For a file that its tool would write through a link.
    Copy,
}

impl Caches {
    /// Returns the targets that could not be linked, as on Windows without the privilege.
    pub(crate) fn stage(&self) -> Result<Vec<PathBuf>, FileError> {
        for folder in &self.folders {
            if folder.is_symlink() {
                files::remove(folder)?;
            }
            files::create_dir(folder)?;
            // A tool may have closed it, which a sandbox does not prevent.
            let mut grants = files::Grants::default();
            grants.grant(folder, files::Access::ChangeFolder);
            grants.keep();
        }
        let mut unlinked = Vec::new();
        for (place, fixed) in &self.fixed {
            match fixed {
                Fixed::Absent => files::remove(place)?,
                Fixed::File(content) => {
                    if place.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                        files::remove(place)?;
                    }
                    files::write(place, content, Durability::Scratch)?;
                }
                Fixed::Link(target) => {
                    let is_linked = || fs::read_link(place).is_ok_and(|old| old == *target);
                    if !is_linked() {
                        files::remove(place)?;
                        // Another session may just have made the same link.
                        if files::link(target, place).is_err() && !is_linked() {
                            unlinked.push(target.clone());
                        }
                    }
                }
            }
        }
        for seed in &self.seeds {
            // Where this fails, the tool downloads the file itself.
            let _ = seed.plant();
        }
        Ok(unlinked)
    }
}

impl Seed {
    fn plant(&self) -> io::Result<()> {
        let place = self.cache.join(&self.place);
        if place.symlink_metadata().is_ok() {
            return Ok(());
        }
        let folder = real_folders(&self.cache, self.place.parent().unwrap_or(Path::new("")))?;
        match self.means {
            Means::Link => files::link(&self.source, &place),
            Means::Copy => {
                let mut draft = tempfile::NamedTempFile::new_in(folder)?;
                io::copy(&mut fs::File::open(&self.source)?, draft.as_file_mut())?;
                draft.persist_noclobber(place)?;
                Ok(())
            }
        }
    }
}

/// Makes the folders of `below` in `cache`, and fails at a link.
fn real_folders(cache: &Path, below: &Path) -> io::Result<PathBuf> {
    let mut folder = cache.to_owned();
    for step in below {
        folder.push(step);
        if fs::create_dir(&folder).is_err() && !folder.symlink_metadata()?.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
    }
    Ok(folder)
}
