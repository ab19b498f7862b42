//! What a host has asked for, before it is checked.

use std::path::PathBuf;

use junie_assets::Assets;
use junie_env::SessionName;
use junie_hooks::ToolFilter;
use junie_policy::Lists;
use junie_protocol::{Mode, PermissionMode};
use junie_store::SessionSettings;
use serde_json::Value;

use crate::{Config, Continuation};

/// The builder's methods say what each means.
#[derive(Default)]
pub(crate) struct Options {
    pub(crate) project: PathBuf,
    pub(crate) name: Option<SessionName>,
    pub(crate) state_dir: Option<PathBuf>,
    pub(crate) continuation: Continuation,
    pub(crate) config: Config,
    pub(crate) mode: Mode,
    pub(crate) model: String,
    pub(crate) extra_options: Vec<String>,
    pub(crate) named_permission_mode: Option<PermissionMode>,
    /// The named one, or else the one that the session remembers.
    pub(crate) permission_mode: PermissionMode,
    pub(crate) applied_settings: Option<SessionSettings>,
    pub(crate) permissions: Lists,
    pub(crate) tools: ToolFilter,
    pub(crate) guard_files: Vec<PathBuf>,
    pub(crate) user_configs: Vec<PathBuf>,
    pub(crate) named_files: Vec<PathBuf>,
    pub(crate) assets: Assets,
    pub(crate) asset_diagnostics: Vec<Value>,
    pub(crate) runtime: Option<String>,
    pub(crate) activity: bool,
    pub(crate) verdicts: bool,
}
