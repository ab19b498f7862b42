//! The `sandbox` section of the config.

use std::path::{Path, PathBuf};

use junie_protocol::Problem;
use serde::Deserialize;

use super::mode::SandboxMode;
use crate::error::Error;

/// Which files Junie and its tools can reach. A path may start with `~`, which is the real home;
/// a relative one starts at the project.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct SandboxConfig {
    /// What Junie may do with the project: `off` (the default), `read-only` or `workspace`.
    pub mode: SandboxMode,
    /// Further folders that Junie may write, in both modes. They must exist.
    pub write: Vec<PathBuf>,
    /// Files and folders to hide, besides the usual credentials.
    pub hide: Vec<PathBuf>,
    /// Files and folders that stay readable, though they would be hidden.
    pub read: Vec<PathBuf>,
}

impl SandboxConfig {
    /// A warning if something is to be hidden and no mode would hide it.
    pub fn warning(&self) -> Option<Problem> {
        let message = "`sandbox.hide` hides nothing while the sandbox is off; \
            set `sandbox.mode` to read-only or workspace";
        (self.mode == SandboxMode::Off && !self.hide.is_empty())
            .then(|| Problem::warning(junie_codes::SANDBOX_OFF, message))
    }
}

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
