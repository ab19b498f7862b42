//! The flags of `run`. Those that set a config key are in `setting_flags`.

use std::path::PathBuf;

use clap::Args;
use junie_protocol::{Mode, PermissionMode};

use super::common::{PlaceArgs, SetupArgs};
use super::setting_flags::SettingFlags;
use super::words::Words;

#[derive(Args)]
pub(crate) struct RunArgs {
    /// The task; `-` reads it from stdin
    #[arg(index = 1)]
    pub(crate) prompt: Option<String>,
    /// Add a file's text to the prompt, or stdin for `-`; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(crate) attach: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) setup: SetupArgs,
    #[command(flatten)]
    pub(crate) place: PlaceArgs,
    /// Create this session, or continue it
    #[arg(long, value_name = "NAME")]
    pub(crate) session: Option<String>,
    /// Continue this checkout's latest session; with --session, refuse if that one does not exist
    #[arg(long)]
    pub(crate) resume: bool,
    /// Like --resume, but continue the conversation of a first turn that was interrupted
    #[arg(long)]
    pub(crate) recover: bool,
    /// Work in a new Git worktree, on a branch named after the session
    #[arg(long)]
    pub(crate) worktree: bool,
    /// Forget the flags that the session remembers
    #[arg(long)]
    pub(crate) reset_settings: bool,
    /// `direct` gives Junie the terminal
    #[arg(long, default_value = "stream", value_parser = Words::of(Mode::ALL))]
    pub(crate) mode: String,
    /// `plan` asks for a plan, and lets Junie change nothing
    #[arg(long, value_name = "MODE", value_parser = Words::of(PermissionMode::ALL))]
    pub(crate) permission_mode: Option<String>,
    /// Also show each step's output, and what was decided about each tool call
    #[arg(long, short)]
    pub(crate) verbose: bool,
    /// Print only the answer and errors
    #[arg(long, short, conflicts_with = "verbose")]
    pub(crate) quiet: bool,
    /// Instructions for Junie
    #[arg(long, value_name = "FILE")]
    pub(crate) system_prompt_file: Option<PathBuf>,
    /// A file of MCP servers; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(crate) mcp_config: Vec<PathBuf>,
    /// A skill's folder, or a folder of skills; may be repeated
    #[arg(long, value_name = "DIR")]
    pub(crate) skill: Vec<PathBuf>,
    /// An agent's file; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(crate) agent: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) settings: SettingFlags,
    /// Options for Junie itself, such as --max-steps=20
    #[arg(index = 2, last = true, value_name = "JUNIE_OPTIONS")]
    pub(crate) extra_options: Vec<String>,
}
