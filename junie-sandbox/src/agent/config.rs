//! The `sandbox` section of the config.

use std::path::{Path, PathBuf};

use junie_network::HostRule;
use serde::Deserialize;

use super::{NetworkMode, Refusal, SandboxMode};

/// Which files and hosts Junie and its tools can reach. A path may start with `~`, which is the real home;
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
    /// What Junie may connect to: `open` (the default) or `restricted`.
    pub network: Option<NetworkMode>,
    /// Further hosts that a restricted network leaves open, such as `*.example.com` or `localhost:5432`.
    pub allow_hosts: Vec<HostRule>,
    /// Other programs' Unix sockets that a restricted network leaves open.
    pub allow_sockets: Vec<PathBuf>,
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
        self.mode >= Some(SandboxMode::Workspace) || !self.hide.is_empty() || self.is_restricted()
    }

    /// Whether the network is restricted, which only holds inside a sandbox.
    pub fn is_restricted(&self) -> bool {
        self.network == Some(NetworkMode::Restricted)
    }

    /// The absolute paths of `write`.
    ///
    /// # Errors
    ///
    /// If an entry is no plain path.
    pub fn write_paths(&self, home: &Path, project: &Path) -> Result<Vec<PathBuf>, Refusal> {
        absolute_paths("write", &self.write, home, project)
    }

    /// The absolute paths of `hide`.
    ///
    /// # Errors
    ///
    /// If an entry is no plain path.
    pub fn hide_paths(&self, home: &Path, project: &Path) -> Result<Vec<PathBuf>, Refusal> {
        absolute_paths("hide", &self.hide, home, project)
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
