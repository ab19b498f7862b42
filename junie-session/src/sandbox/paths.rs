//! The paths that the `sandbox` section of the config names.

use std::path::{Path, PathBuf};

use crate::error::Error;

/// Makes the paths under `sandbox.<key>` absolute. One that was meant as more than a plain path
/// is refused, since as a plain one it would guard nothing.
pub(super) fn absolute_paths(
    key: &str,
    paths: &[PathBuf],
    home: &Path,
    project: &Path,
) -> Result<Vec<PathBuf>, Error> {
    let absolute = |(index, path): (usize, &PathBuf)| {
        let full = match path.strip_prefix("~") {
            Ok(rest) => home.join(rest),
            Err(_) => project.join(path),
        };
        let text = path.to_string_lossy();
        let fault = if text.trim().is_empty() || text.contains('\0') {
            "is not a path; name a file or a folder"
        } else if full.symlink_metadata().is_ok() {
            return Ok(full);
        } else if text.contains(['*', '?', '[', '{', '$']) {
            "is taken as a plain path, without patterns or variables; name each file or folder"
        } else if text.starts_with('~') && !path.starts_with("~") {
            "starts with `~` and no slash; write `~/` for your own home, and others in full"
        } else {
            return Ok(full);
        };
        let message = format!("`sandbox.{key}[{index}]` {fault}");
        Err(Error::new(junie_codes::CONFIG_INVALID, message))
    };
    paths.iter().enumerate().map(absolute).collect()
}
