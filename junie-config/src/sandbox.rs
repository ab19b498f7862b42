//! The `sandbox` section of the config.

use std::path::PathBuf;

use junie_protocol::Problem;
use serde::Deserialize;

/// Which files Junie and its tools can reach. A path may start with `~`, which is the real home;
/// a relative one starts at the project.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(default)]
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

junie_words::words! {
    /// What Junie may do with the project. A greater mode is a stricter one.
    #[derive(Default, PartialOrd, Ord, schemars::JsonSchema)]
    SandboxMode, "sandbox mode", junie_codes::CONFIG_INVALID {
        /// No sandbox: Junie can do whatever you can.
        #[default]
        Off = "off",
        /// Junie can write the project and commit, and cannot read your credentials.
        Workspace = "workspace",
        /// Junie can neither change the project nor read your credentials.
        ReadOnly = "read-only",
    }
}
