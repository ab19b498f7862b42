//! The table of commands and flags, which feeds parsing, help and completions.

use std::ffi::OsStr;
use std::fmt::Display;
use std::path::PathBuf;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use junie_protocol::{Effort, Mode, PermissionMode, Provider};

const EXIT_STATUS: &str =
    "Exit status: 0 success, 1 the turn failed, 2 refused before the turn started, 130 cancelled.";

/// Runs JetBrains' Junie CLI headlessly: typed events, exact resume, an isolated home, a policy
/// gate, and no key left behind.
#[derive(Parser)]
#[command(name = "junie-adapter", bin_name = "junie-adapter", version, after_help = EXIT_STATUS)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run one turn, and install Junie first if need be
    #[command(after_help = EXIT_STATUS)]
    Run(Box<RunArgs>),
    /// Show a saved json-stream as a turn, with keys removed
    Replay(ReplayArgs),
    /// Remove secrets from JSON, text or One Works' task cache
    Scrub(ScrubArgs),
    /// Install and check Junie, and print its path
    Prepare(SetupArgs),
    /// Check the set-up, and say how to mend it
    Doctor(DoctorArgs),
    /// List, clean or remove stored sessions
    Sessions(SessionsArgs),
    /// Serve one session to a host, as JSON lines
    Serve(ServeArgs),
    /// Print what the adapter does and does not do, as JSON
    Capabilities,
    /// Print a JSON Schema
    Schema {
        /// What it describes
        #[arg(value_enum, default_value = "config")]
        subject: SchemaSubject,
    },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(crate) struct SetupArgs {
    /// YAML or JSON: a One Works config, or just its `junie` entry [env: JUNIE_ADAPTER_CONFIG]
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// Use this Junie, and not the managed one
    #[arg(long, value_name = "PATH")]
    pub(crate) junie: Option<PathBuf>,
    /// Print JSON on stdout
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct PlaceArgs {
    /// The folder that Junie works on [default: the current one]
    #[arg(long, value_name = "DIR", global = true)]
    pub(crate) project: Option<PathBuf>,
    /// Where sessions are kept [default: One Works' home for the project]
    #[arg(long, value_name = "DIR", global = true)]
    pub(crate) state_dir: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct RunArgs {
    /// The task; `-` reads it from stdin
    #[arg(index = 1)]
    pub(crate) prompt: Option<String>,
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
    /// `direct` gives Junie the terminal
    #[arg(long, default_value = "stream", value_parser = Words::of(Mode::ALL))]
    pub(crate) mode: String,
    /// Fail the turn after this long, such as 90s or 30m
    #[arg(long, value_name = "DURATION")]
    pub(crate) timeout: Option<String>,
    /// One of Junie's own model names
    #[arg(long)]
    pub(crate) model: Option<String>,
    /// How hard the model thinks
    #[arg(long, value_parser = Words::of(Effort::ALL))]
    pub(crate) effort: Option<String>,
    /// Use your own key for this provider
    #[arg(long, value_parser = Words::of(Provider::ALL))]
    pub(crate) provider: Option<String>,
    /// `plan` asks for a plan and denies the file-writing tools
    #[arg(long, value_name = "MODE", default_value = "default", value_parser = Words::of(PermissionMode::ALL))]
    pub(crate) permission_mode: String,
    /// Instructions for this turn
    #[arg(long, value_name = "FILE")]
    pub(crate) system_prompt_file: Option<PathBuf>,
    /// MCP servers, as {"mcpServers": {...}}
    #[arg(long, value_name = "FILE")]
    pub(crate) mcp_config: Option<PathBuf>,
    /// A skill's folder; may be repeated
    #[arg(long, value_name = "DIR")]
    pub(crate) skill: Vec<PathBuf>,
    /// An agent's file; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(crate) agent: Vec<PathBuf>,
    /// Options for Junie itself, such as --max-steps=20
    #[arg(index = 2, last = true, value_name = "JUNIE_OPTIONS")]
    pub(crate) extra_options: Vec<String>,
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
    #[arg(long, value_enum)]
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
    /// One Works' base.json
    TaskCache,
}

#[derive(Args)]
pub(crate) struct DoctorArgs {
    #[command(flatten)]
    pub(crate) setup: SetupArgs,
    #[command(flatten)]
    pub(crate) place: PlaceArgs,
    /// Also run five short turns in a scratch project, which costs tokens
    #[arg(long)]
    pub(crate) live: bool,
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
    },
    /// Mask the keys that a killed adapter, or One Works' stock one, left in sessions
    Clean {
        /// The sessions' names [default: all that are not running]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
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

/// Lists words in help and completions but takes any, so that a refusal has its own code.
#[derive(Clone)]
struct Words(Vec<String>);

impl Words {
    fn of(words: &[impl Display]) -> Self {
        Self(words.iter().map(ToString::to_string).collect())
    }
}

impl TypedValueParser for Words {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
