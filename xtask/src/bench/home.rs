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
    // Each has a state folder of its own, since a project's sessions share their caches.
    let turn = |state: &str| {
        let args = [
            "run",
            "--json",
            "--session=s",
            "go",
            &format!("--state-dir=../{state}"),
        ];
        process_millis(scratch.command(&program).args(args))
    };
    turn("full")?;
    turn("empty")?;

    let cache = scratch.file("../full/caches/adapter-junie/sessions/s/home/.cache");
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
