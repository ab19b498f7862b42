//! Puts the shares' files and links into the session's home, which Junie may have rearranged.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use junie_env::SessionDir;
use junie_env::files::{self, Durability, FileError};

use crate::error::Error;

/// Lists what the last turn staged. It lies beside the home, where a sandboxed Junie cannot write.
const RECORD: &str = "shared.json";

/// What stands at one place in the home.
#[derive(Clone, Debug)]
pub(crate) enum Entry {
    File(Vec<u8>),
    Link(PathBuf),
    /// A link to a cache of the project's. A folder that the session has filled already stays.
    CacheLink(PathBuf),
}

/// Entries by their path below the home.
pub(crate) type Entries = BTreeMap<PathBuf, Entry>;

/// Makes the home hold `entries`, and nothing else of an earlier turn's shares.
///
/// Returns the targets that could not be linked, as on Windows without the privilege.
pub(crate) fn update(session: &SessionDir, entries: &Entries) -> Result<Vec<PathBuf>, Error> {
    let (home, record) = (session.home(), session.root().join(RECORD));
    let earlier = recorded(&record);
    for stale in earlier.iter().filter(|path| !entries.contains_key(*path)) {
        let place = reach(&home, stale)?;
        if !is_folder(&place) {
            files::remove(&place)?;
        }
    }
    if !earlier.iter().eq(entries.keys()) {
        let paths: Vec<_> = entries.keys().map(|path| path.to_string_lossy()).collect();
        let list = serde_json::json!(paths).to_string();
        files::write(&record, &list, Durability::Scratch)?;
    }

    let mut unlinked = Vec::new();
    for (path, entry) in entries {
        let place = reach(&home, path)?;
        match entry {
            Entry::Link(target) | Entry::CacheLink(target)
                if fs::read_link(&place).is_ok_and(|old| old == *target) => {}
            Entry::CacheLink(_) if is_folder(&place) => {}
            Entry::CacheLink(target) => {
                files::remove(&place)?;
                // Without the link, the session has a cache of its own.
                let _ = files::link(target, &place);
            }
            Entry::Link(target) => {
                files::remove(&place)?;
                unlinked.extend(files::link(target, &place).err().map(|_| target.clone()));
            }
            Entry::File(content) => {
                files::remove(&place)?;
                create(&place, content).map_err(FileError::of("write", &place))?;
            }
        }
    }
    Ok(unlinked)
}

/// Without a sandbox Junie can edit the record, so a path that leaves the home is not believed.
fn recorded(record: &Path) -> Vec<PathBuf> {
    let is_file = fs::symlink_metadata(record).is_ok_and(|metadata| metadata.is_file());
    let json = is_file.then(|| fs::read(record).ok()).flatten();
    let paths = json.and_then(|json| serde_json::from_slice::<Vec<PathBuf>>(&json).ok());
    let is_below_home = |path: &PathBuf| {
        let mut steps = path.components();
        path.file_name().is_some() && steps.all(|step| matches!(step, Component::Normal(_)))
    };
    paths.into_iter().flatten().filter(is_below_home).collect()
}

/// The place of `path` in the home, after making every folder on the way a real one.
fn reach(home: &Path, path: &Path) -> Result<PathBuf, Error> {
    let mut place = home.to_owned();
    for step in path {
        if is_folder(&place) {
            #[cfg(unix)]
            fs::set_permissions(&place, std::os::unix::fs::PermissionsExt::from_mode(0o700))
                .map_err(FileError::of("open", &place))?;
        } else {
            files::remove(&place)?;
            files::create_dir(&place)?;
        }
        place.push(step);
    }
    Ok(place)
}

fn is_folder(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir())
}

fn create(file: &Path, content: &[u8]) -> io::Result<()> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(file)?;
    io::Write::write_all(&mut file, content)
}
