//! `bench`: each figure beside Node's and beside its target, from one run on one machine.

mod data;
mod home;
mod measure;
mod sandbox;
mod scrub;
mod whole;

use anyhow::{Context, Result};

pub(crate) use self::measure::print_peak;
use self::measure::{Target, report};
use crate::tools::{built, cargo, read, run};

pub(crate) fn all() -> Result<()> {
    if cfg!(debug_assertions) {
        // Some of the work runs in this process, so it must be optimized too.
        run(&mut cargo("build --release"))?;
        return run(std::process::Command::new(built("release", "xtask")?).arg("bench"));
    }
    println!("| Work | Measured | Target | Met |\n|---|---|---|---|");
    whole::replay()?;
    whole::large_record()?;
    whole::cold_run()?;
    home::unchanged_files()?;
    whole::long_stream()?;
    whole::hook_call()?;
    sandbox::entering()?;
    scrub::config()?;
    scrub::log()?;
    scrub::growth()?;
    install()
}

fn install() -> Result<()> {
    let mut test =
        cargo("test --quiet --workspace --test it -- --ignored --nocapture a_large_archive");
    let output = read(test.env("FAKE_JUNIE", built("release", "fake-junie")?))?;
    let peak = output
        .lines()
        .find_map(|line| line.split_once("peak KiB: ")?.1.parse::<f64>().ok());
    let mib = peak.context("the install test printed no peak")? / 1024.0;
    report(
        "Install of a 300 MB archive, memory",
        mib,
        "MiB",
        "",
        Target::AtMost(64.0),
    );
    Ok(())
}
