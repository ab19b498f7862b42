//! The `sandbox` section of the config.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Refusal, SandboxMode};

/// Which files Junie and its tools can reach. A path may start with `~`, which is the real home;
/// a relative one starts at the project.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct SandboxConfig {
    /// What Junie may do with the project: `auto` (the default), `workspace`, `read-only` or `off`.
    pub mode: Option<SandboxMode>,
    /// Further folders that Junie may write, and that count as part of the project. They must exist.
    pub write: Vec<PathBuf>,
    /// Files and folders to hide, besides the usual credentials.
    pub hide: Vec<PathBuf>,
    /// Files and folders that stay readable, though they would be hidden.
    pub read: Vec<PathBuf>,
}

impl SandboxConfig {
    /// A config that sets only the mode.
    pub fn with_mode(mode: SandboxMode) -> Self {
        Self {
            mode: Some(mode),
            ..Self::default()
        }
    }

    /// Whether a turn must be refused rather than run without a sandbox.
    pub fn demands_sandbox(&self) -> bool {
        self.mode >= Some(SandboxMode::Workspace) || !self.hide.is_empty()
    }

    /// The absolute paths of `write`.
    ///
    /// # Errors
    ///
    /// If an entry is no plain path.
    pub fn write_paths(&self, home: &Path, project: &Path) -> Result<Vec<PathBuf>, Refusal> {
        absolute_paths("write", &self.write, home, project)
    }
}

/// Makes the paths under `sandbox.<key>` absolute. One that was meant as more than a plain path
/// is refused, since as a plain one it would guard nothing.
pub(super) fn absolute_paths(
    key: &str,
    paths: &[PathBuf],
    home: &Path,
    project: &Path,
) -> Result<Vec<PathBuf>, Refusal> {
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
        Err(Refusal::Config(message))
    };
    paths.iter().enumerate().map(absolute).collect()
}
