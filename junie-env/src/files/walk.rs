//! Walks folders that their owner has been locked out of, and follows no link.

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::FileError;

/// The owner's permission bits for one kind of work.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    /// Read a file.
    ReadFile = 0o400,
    /// Read and write a file.
    WriteFile = 0o600,
    /// List a folder and enter it.
    ListFolder = 0o500,
    /// Add and remove a folder's entries.
    ChangeFolder = 0o700,
}

/// Permissions that were widened for their owner. Dropping it puts them back.
#[derive(Debug, Default)]
pub struct Grants(Vec<(PathBuf, Permissions)>);

impl Grants {
    /// Returns whether it changed anything. What cannot be granted fails later, when it is used.
    pub fn grant(&mut self, path: &Path, access: Access) -> bool {
        let Ok(metadata) = fs::symlink_metadata(path) else {
            return false;
        };
        let before = metadata.permissions();
        let after = widened(before.clone(), access);
        let is_granted =
            !metadata.is_symlink() && after != before && fs::set_permissions(path, after).is_ok();
        if is_granted {
            self.0.push((path.to_owned(), before));
        }
        is_granted
    }

    /// Leaves the permissions as they are now.
    pub fn keep(mut self) {
        self.0.clear();
    }

    /// Shows `visit` every regular file in `root`, with `access` to each folder on the way.
    ///
    /// It goes on after a failure, and reports the first. What has just been deleted, or is
    /// closed and belongs to another user, is passed over.
    pub fn walk(
        &mut self,
        root: &Path,
        access: Access,
        mut visit: impl FnMut(PathBuf, &Metadata),
    ) -> Result<(), FileError> {
        let mut outcome = Ok(());
        self.grant(root, access);
        let mut tops = vec![root.to_owned()];
        while let Some(top) = tops.pop() {
            let mut entries = WalkDir::new(&top).follow_root_links(false).into_iter();
            while let Some(entry) = entries.next() {
                match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
                    Ok((metadata, path)) if metadata.is_file() => visit(path, &metadata),
                    Ok((metadata, path)) if metadata.is_dir() && path != top => {
                        if self.grant(&path, access) {
                            // The walk has already tried to open it, so it must come again.
                            entries.skip_current_dir();
                            tops.push(path);
                        }
                    }
                    Ok(_) => {}
                    Err(error) => outcome = outcome.and(passed_over(error, &top)),
                }
            }
        }
        outcome
    }
}

impl Drop for Grants {
    /// The last first, since a folder may close the way to what is inside it.
    fn drop(&mut self) {
        for (path, permissions) in self.0.drain(..).rev() {
            let _ = fs::set_permissions(path, permissions);
        }
    }
}

/// Whether a file could not be read because it has gone, or is not ours.
pub fn is_out_of_reach(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied
    )
}

fn passed_over(error: walkdir::Error, top: &Path) -> Result<(), FileError> {
    let path = error.path().unwrap_or(top).to_owned();
    match error.into_io_error() {
        Some(cause) if !is_out_of_reach(&cause) => Err(FileError::of("look into", &path)(cause)),
        _ => Ok(()),
    }
}

#[cfg(unix)]
fn widened(mut permissions: Permissions, access: Access) -> Permissions {
    use std::os::unix::fs::PermissionsExt;

    permissions.set_mode(permissions.mode() | access as u32);
    permissions
}

#[cfg(not(unix))]
#[allow(
    clippy::permissions_set_readonly_false,
    reason = "it widens access for others only on Unix"
)]
fn widened(mut permissions: Permissions, access: Access) -> Permissions {
    if matches!(access, Access::WriteFile) {
        permissions.set_readonly(false);
    }
    permissions
}
