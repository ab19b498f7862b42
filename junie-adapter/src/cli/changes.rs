//! The flags of `diff`, `undo` and `redo`.

use clap::Args;

use super::common::PlaceArgs;

pub(super) const UNDO_EXIT_STATUS: &str = "Exit status: 0 the files were restored, 1 they were not, 2 the command line or the session is wrong.";

#[derive(Args)]
pub(crate) struct WhichSession {
    /// The session's name [default: this checkout's latest session]
    #[arg(long, value_name = "NAME")]
    pub(crate) session: Option<String>,
    #[command(flatten)]
    pub(crate) place: PlaceArgs,
}

#[derive(Args)]
pub(crate) struct DiffArgs {
    /// Print only each file's name, with its lines added and removed
    #[arg(long)]
    pub(crate) stat: bool,
    /// Show this turn; the first is 1 [default: the last]
    #[arg(long, value_name = "N", conflicts_with = "all")]
    pub(crate) turn: Option<u64>,
    /// Show the net effect of all turns that are not undone
    #[arg(long)]
    pub(crate) all: bool,
    #[command(flatten)]
    pub(crate) which: WhichSession,
}

#[derive(Args)]
pub(crate) struct RestoreArgs {
    /// List what would be restored, and change nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Go on even if other work would be overwritten; a copy of it is saved first
    #[arg(long)]
    pub(crate) force: bool,
    /// Print one JSON object on stdout
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) which: WhichSession,
}
