//! The release binary and Node, in a scratch project.

use std::env;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::data::KEYS;
use super::measure::peak_mib;
use crate::scratch::Scratch;
use crate::tools::built;

/// Its fake opens a session and finishes.
pub(super) fn instant_turn() -> Result<Scratch> {
    let actions = json!([{ "Session": null }, { "Finish": "Done." }]);
    Scratch::new("release", &json!({ "actions": actions }))
}

pub(super) fn adapter(scratch: &Scratch, args: &[&str]) -> Result<Command> {
    let mut command = scratch.command(built("release", "junie-adapter")?);
    command.args(args).envs(KEYS);
    Ok(command)
}

pub(super) fn node(scratch: &Scratch, args: &[&str]) -> Command {
    let mut command = scratch.command("node");
    command.args(args);
    command
}

pub(super) fn peak(scratch: &Scratch, command: &Command) -> Result<f64> {
    let mut helper = scratch.command(env::current_exe()?);
    helper.envs(KEYS);
    peak_mib(helper, command)
}
