//! The flags of `policy`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use junie_policy::Preset;

use super::common::{PlaceArgs, SetupArgs};
use super::words::Words;

#[derive(Subcommand)]
pub(crate) enum PolicyAction {
    /// Explain the verdict on each command of a shell line, and run nothing
    Check(CheckArgs),
}

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// The line, in quotes
    pub(crate) line: String,
    /// A ready policy, beside the config's
    #[arg(long, value_parser = Words::of(Preset::ALL))]
    pub(crate) preset: Option<String>,
    /// A config file, in YAML or JSON [env: JUNIE_ADAPTER_CONFIG]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Do not read your own config, ~/.config/junie-adapter/config.yaml
    #[arg(long)]
    no_user_config: bool,
    /// The folder that the line would run in [default: the current one]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Read the line as PowerShell, and not as Bash
    #[arg(long)]
    pub(crate) powershell: bool,
    /// Print JSON on stdout
    #[arg(long)]
    json: bool,
}

impl CheckArgs {
    pub(crate) fn setup(&self) -> SetupArgs {
        SetupArgs {
            config: self.config.clone(),
            no_user_config: self.no_user_config,
            junie: None,
            json: self.json,
        }
    }

    pub(crate) fn project(&self) -> PathBuf {
        PlaceArgs {
            project: self.project.clone(),
            state_dir: None,
        }
        .project()
    }
}
