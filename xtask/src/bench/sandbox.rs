//! What the sandbox adds to a whole turn.

use std::fs;

use anyhow::Result;

use super::measure::{Target, process_millis, race, report, versus};
use super::programs::instant_turn;
use crate::tools::built;

const HOME_ENTRIES: usize = 1_000;

/// Planning, granting each entry of the home, entering and leaving are all in the difference.
pub(super) fn entering() -> Result<()> {
    let scratch = instant_turn()?;
    let home = scratch.file("..");
    fs::create_dir(home.join(".ssh"))?;
    for index in 0..HOME_ENTRIES / 2 {
        fs::create_dir(home.join(format!("folder-{index}")))?;
        fs::write(home.join(format!("file-{index}")), "")?;
    }

    let program = built("release", "junie-adapter")?;
    let [mut confined, mut free] = ["workspace", "off"].map(|mode| {
        let mut command = scratch.command(&program);
        command.args(["run", "--json", "--sandbox", mode, "go"]);
        command
    });
    process_millis(&mut confined)?;
    let (confined, free) = race(
        101,
        || process_millis(&mut confined),
        || process_millis(&mut free),
    )?;
    report(
        "What `--sandbox workspace` adds to a `run`, with 1,000 entries in the home",
        confined - free,
        "ms",
        &versus(confined, free),
        Target::AtMost(5.0),
    );
    Ok(())
}
