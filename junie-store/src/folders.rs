//! Makes a session's folders, whatever an earlier turn has put in their place.

use std::fs;
use std::path::{Path, PathBuf};

use junie_env::files::{self, FileError};
use junie_protocol::Problem;

use crate::session::StoredSession;

/// Removes the links that the adapter would otherwise write through. Junie may have made one of
/// any folder or file in a turn without a sandbox. Below these, staging replaces and never opens.
pub(crate) fn remove_links(dir: &StoredSession) -> Result<Vec<Problem>, FileError> {
    let root = dir.root();
    let entries: Vec<PathBuf> = if root.is_symlink() && !is_moved_session(&root) {
        vec![root]
    } else {
        let entries = fs::read_dir(&root).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).collect()
    };
    let mut warnings = Vec::new();
    for link in entries.iter().filter(|entry| entry.is_symlink()) {
        files::remove(link)?;
        let message = format!(
            "{} was a link, and is removed; its target is untouched. To keep sessions elsewhere, choose another state folder",
            link.display()
        );
        warnings.push(Problem::warning(junie_codes::LINK_REMOVED, message));
    }
    Ok(warnings)
}

/// A user may have moved a whole session to another disk, and left a link.
fn is_moved_session(root: &Path) -> bool {
    let Ok(target) = fs::canonicalize(root) else {
        return false;
    };
    let sessions = root.parent().and_then(|folder| folder.canonicalize().ok());
    let is_another_session = sessions.is_some_and(|sessions| target.starts_with(sessions));
    !is_another_session && target.join("config").join("oneworks.json").is_file()
}

/// Keeps a folder that is there, and replaces anything else.
pub(crate) fn ensure(folder: &Path) -> Result<(), FileError> {
    if !fs::symlink_metadata(folder).is_ok_and(|found| found.is_dir()) {
        files::remove(folder)?;
    }
    files::create_dir(folder)
}
