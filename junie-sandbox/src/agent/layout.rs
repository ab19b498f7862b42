//! Where the things of one turn are.

use std::path::PathBuf;

/// What the sandbox must know of a turn. All paths are absolute, and none needs to exist yet.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The agent's name. Its scratch folder is `/tmp/<agent>`, and its private temporary folder
    /// lies in `/var/tmp/<agent>-<user id>`.
    pub agent: &'static str,
    /// The folder that the agent works in.
    pub project: PathBuf,
    /// The user's real home.
    pub home: PathBuf,
    /// The folder of all sessions. It is hidden, and may not overlap a folder that is opened.
    pub sessions: PathBuf,
    /// This session's folder, in `sessions`. Its `tmp` stands in where `/var/tmp` cannot be used.
    pub session: PathBuf,
    /// The agent's home and caches, in `sessions`. They are writable in both modes.
    pub own: Vec<PathBuf>,
    /// What must stay readable within a hidden folder, unless it is that folder.
    pub needed: Vec<PathBuf>,
    /// Credentials, which are hidden.
    pub secrets: Vec<PathBuf>,
    /// Programs and settings that are used outside the sandbox. A shared temporary folder or the
    /// checkout around the project stays closed if it holds one.
    pub trusted: Vec<PathBuf>,
    /// Toolchains. They count as `sandbox.read` does, but `sandbox.hide` wins.
    pub tools_read: Vec<PathBuf>,
    /// The user's download caches, which are writable in `workspace` only.
    pub tools_write: Vec<PathBuf>,
}
