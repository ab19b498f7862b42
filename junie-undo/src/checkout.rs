//! Which folder is recorded for a project.

use std::fs;
use std::path::{Path, PathBuf};

use junie_snapshot::git::{Repository, User};
use junie_snapshot::{Error, TreePath};

/// The folder to record, through no link, and where the project lies in it.
///
/// That is the project's whole checkout. A checkout that ignores the project does not count, nor
/// does one that holds the user's home, as a repository of dotfiles does.
pub(crate) fn around(project: &Path, user: &User) -> Result<(PathBuf, TreePath), Error> {
    let project = fs::canonicalize(project).map_err(Error::io("find", project))?;
    let holds_home = |top: &Path| {
        let home = user.home().and_then(|home| fs::canonicalize(home).ok());
        home.is_some_and(|home| home.starts_with(top))
    };
    let wider = Repository::around(&project).and_then(|repository| {
        let inner = TreePath::below(&repository.top, &project)?;
        let counts = inner.is_root()
            || !(holds_home(&repository.top) || user.ignores_folder(&repository.top, &inner));
        counts.then_some((repository.top, inner))
    });
    Ok(wider.unwrap_or((project, TreePath::default())))
}

/// Whether work in one of the folders can change files of the other.
pub(crate) fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// Whether `folder` is still there, and no link has taken the place of it or of a folder above.
pub(crate) fn is_in_place(folder: &Path) -> bool {
    fs::canonicalize(folder).is_ok_and(|real| real == folder && real.is_dir())
}
