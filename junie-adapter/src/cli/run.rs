//! The flags of `run`. Those that set a config key are in `setting_flags`.

use std::path::PathBuf;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use junie_protocol::{Mode, PermissionMode};

use super::common::{PlaceArgs, SetupArgs};
use super::setting_flags::SettingFlags;
use super::words::Words;

#[derive(Args)]
pub(crate) struct RunArgs {
    // It must come first: clap takes each field's values out of the matches as it goes.
    #[command(flatten)]
    pub(crate) given: Given,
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
    /// Insist that the session exists; alone, continue the project's latest
    #[arg(long)]
    pub(crate) resume: bool,
    /// Continue the conversation of a first turn that was cut; alone, in the project's latest session
    #[arg(long)]
    pub(crate) recover: bool,
    /// `direct` gives Junie the terminal
    #[arg(long, default_value = "stream", value_parser = Words::of(Mode::ALL))]
    pub(crate) mode: String,
    /// `plan` asks for a plan and denies the file-writing tools
    #[arg(long, value_name = "MODE", value_parser = Words::of(PermissionMode::ALL))]
    pub(crate) permission_mode: Option<String>,
    /// Also show each step's output, and what was decided about each tool call
    #[arg(long, short)]
    pub(crate) verbose: bool,
    /// Print only the answer and errors
    #[arg(long, short, conflicts_with = "verbose")]
    pub(crate) quiet: bool,
    /// Instructions for this turn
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

/// Every flag of the command, as it was typed.
pub(crate) struct Given(pub(crate) ArgMatches);

impl Args for Given {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

impl FromArgMatches for Given {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}
