//! The table of commands and flags, which feeds parsing, help and completions.

mod changes;
mod common;
mod config_text;
mod flag_keys;
mod help;
#[cfg(test)]
mod manual;
mod policy;
mod run;
mod setting_flags;
mod words;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

pub(crate) use changes::{DiffArgs, RestoreArgs, WhichSession};
pub(crate) use common::{PlaceArgs, SetupArgs, user_config_file};
pub(crate) use config_text::{with_secrets_of, with_values_of};
pub(crate) use flag_keys::FlagKeys;
use help::GroupFlags;
pub(crate) use policy::{CheckArgs, PolicyAction};
pub(crate) use run::RunArgs;
pub(crate) use setting_flags::{flag_of, keys_of_flags};

const EXIT_STATUS: &str =
    "Exit status: 0 success, 1 the turn failed, 2 refused before the turn started, 130 cancelled.";

/// Gives a task to Junie, JetBrains' coding agent. It works in a sandbox, and asks before anything
/// that is hard to undo.
#[derive(Parser)]
#[command(name = "junie-adapter", bin_name = "junie-adapter", version, after_help = EXIT_STATUS)]
#[command(help_template = help::TEMPLATE)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Give Junie a task, and install it first if need be
    #[command(after_help = EXIT_STATUS, help_template = help::TEMPLATE, group_flags())]
    Run(Box<RunArgs>),
    /// Show what the last turn changed, as a patch
    Diff(DiffArgs),
    /// Restore the files to how they were before the last turn that changed any
    #[command(after_help = changes::UNDO_EXIT_STATUS)]
    Undo(RestoreArgs),
    /// Reverse the last undo
    #[command(after_help = changes::UNDO_EXIT_STATUS)]
    Redo(RestoreArgs),
    /// Show Junie's saved output as a turn, with keys removed
    Replay(ReplayArgs),
    /// Remove secrets from JSON or text
    Scrub(ScrubArgs),
    /// Write a config file with comments, for you to edit
    Init(InitArgs),
    /// Install and check Junie, and print its path
    Prepare(SetupArgs),
    /// Check the set-up, and say how to fix it
    Doctor(DoctorArgs),
    /// List, show, clean or remove stored sessions
    Sessions(SessionsArgs),
    /// Show what the policy would do with a shell line
    #[command(subcommand)]
    Policy(PolicyAction),
    /// Let another program run a session, through JSON lines
    Serve(ServeArgs),
    /// Print what the adapter does and does not do, as JSON
    Capabilities,
    /// Print a JSON Schema
    Schema {
        /// What it describes
        #[arg(value_enum, ignore_case = true, default_value = "config")]
        subject: SchemaSubject,
    },
    /// Print completions for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// The configs whose `passSecrets` its output may not show. `run` finds its own later, since a
    /// session remembers its `--config`.
    pub(crate) fn config_files(&self) -> Vec<PathBuf> {
        match self {
            Self::Prepare(setup) => setup.config_files(),
            Self::Doctor(args) => args.setup.config_files(),
            Self::Policy(PolicyAction::Check(args)) => args.setup().config_files(),
            Self::Sessions(SessionsArgs {
                action: SessionsAction::Clean { config, .. },
                ..
            }) => {
                let setup = SetupArgs {
                    config: config.clone(),
                    ..SetupArgs::default()
                };
                setup.config_files()
            }
            Self::Sessions(_) | Self::Replay(_) => SetupArgs::default().config_files(),
            _ => Vec::new(),
        }
    }
}

#[derive(Args)]
pub(crate) struct ReplayArgs {
    /// What Junie printed in one turn; `-` is stdin
    pub(crate) file: PathBuf,
    /// Print one event per line
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct ScrubArgs {
    /// The input, which is not changed; `-` is stdin
    #[arg(default_value = "-")]
    pub(crate) file: PathBuf,
    /// What the input is
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) format: ScrubFormat,
    /// Also remove this variable's value; may be repeated
    #[arg(long, value_name = "NAME")]
    pub(crate) secret_env: Vec<String>,
    /// Say on stderr what was removed, without the values
    #[arg(long)]
    pub(crate) report: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ScrubFormat {
    /// Loses known keys and whatever looks like a credential
    Json,
    /// Loses known keys, as a stream of any length
    Text,
    /// The base.json that the One Works host keeps for a task
    TaskCache,
}

#[derive(Args)]
pub(crate) struct InitArgs {
    #[command(flatten)]
    pub(crate) place: PlaceArgs,
    /// Print JSON on stdout
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct DoctorArgs {
    #[command(flatten)]
    pub(crate) setup: SetupArgs,
    #[command(flatten)]
    pub(crate) place: PlaceArgs,
    /// Also run a dozen short turns in a scratch project, which costs tokens
    #[arg(long)]
    pub(crate) live: bool,
    /// How long Junie must wait for a simulated person's answer in the live checks
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = humantime::parse_duration, requires = "live")]
    pub(crate) wait: Duration,
}

#[derive(Args)]
pub(crate) struct SessionsArgs {
    #[command(subcommand)]
    pub(crate) action: SessionsAction,
    #[command(flatten)]
    pub(crate) place: PlaceArgs,
}

#[derive(Subcommand)]
pub(crate) enum SessionsAction {
    /// List sessions, the latest first
    List {
        /// Print one JSON object per line
        #[arg(long)]
        json: bool,
        /// List those of every project
        #[arg(long)]
        all: bool,
    },
    /// Show a session's turns, with their costs
    Show {
        /// The session's name
        name: String,
        /// Print the history's records, one per line
        #[arg(long)]
        json: bool,
    },
    /// Mask the keys that a killed or another adapter has left in sessions
    ///
    /// Newer builds of Junie encrypt their record of the environment, and no key in it can be
    /// found. Only `sessions remove` gets rid of that.
    Clean {
        /// The sessions' names [default: all that are not running]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        /// Also mask the variables in this config's `passSecrets` [env: JUNIE_ADAPTER_CONFIG]
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
    /// Delete the sessions that have not been used for a while
    Prune {
        /// How long, such as 30d or 12h
        #[arg(long, value_name = "DURATION")]
        older_than: String,
        /// Only name them
        #[arg(long)]
        dry_run: bool,
    },
    /// Delete sessions, with Junie's history of them
    Remove {
        /// The sessions' names
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
}

#[derive(Args)]
pub(crate) struct ServeArgs {
    /// Talk over this local socket or named pipe, which leaves the terminal to direct mode
    #[arg(long, value_name = "ADDRESS")]
    pub(crate) connect: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum SchemaSubject {
    /// The `junie` entry of a config
    Config,
    /// A line of `run --json`
    Events,
    /// The lines of `serve`, in both directions
    Serve,
}
