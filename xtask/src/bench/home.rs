//! What a large home adds to a turn, whose clean-up looks at every file.

use std::fs;

use anyhow::Result;

use super::measure::{Target, process_millis, race, report, versus};
use super::programs::instant_turn;
use crate::tools::built;

const FILES: usize = 100_000;
const FILES_PER_FOLDER: usize = 20;

pub(super) fn unchanged_files() -> Result<()> {
    let scratch = instant_turn()?;
    let program = built("release", "junie-adapter")?;
    let turn = |session: &str| {
        let args = [
            "run",
            "--json",
            "--state-dir=state",
            "--session",
            session,
            "go",
        ];
        process_millis(scratch.command(&program).args(args))
    };
    turn("full")?;
    turn("empty")?;

    let cache = scratch.file("state/caches/adapter-junie/sessions/full/home/.cache");
    for package in 0..FILES / FILES_PER_FOLDER {
        let folder = cache.join(format!("group-{}/package-{package}", package % 50));
        fs::create_dir_all(&folder)?;
        for file in 0..FILES_PER_FOLDER {
            fs::write(folder.join(format!("{file}.js")), "export {}\n")?;
        }
    }
    let (full, empty) = race(11, || turn("full"), || turn("empty"))?;
    report(
        "What 100,000 unchanged files in the home add to a turn",
        (full - empty) / 1000.0,
        "s",
        &versus(full, empty),
        Target::AtMost(1.0),
    );
    Ok(())
}
