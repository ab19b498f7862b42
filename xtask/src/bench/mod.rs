//! `bench`: each figure beside Node's and beside its target, from one run on one machine.

mod data;
mod history;
mod home;
mod hooks;
mod measure;
mod network;
mod policy;
mod programs;
mod sandbox;
mod scrub;
mod snapshots;
mod whole;

use std::process::Command;

use anyhow::{Context, Result, ensure};

pub(crate) use self::measure::print_peak;
use self::measure::{Target, report};
use crate::tools::{built, cargo, read, run};

type Benchmark = fn() -> Result<()>;

const BENCHMARKS: [(&str, Benchmark); 20] = [
    ("run", whole::cold_runs),
    ("sandbox", sandbox::entering),
    ("network", network::entering),
    ("download", network::download),
    ("home", home::unchanged_files),
    ("hook", hooks::preset_call),
    ("payload", hooks::large_payloads),
    ("replay", whole::replay),
    ("stream", whole::long_stream),
    ("list", history::list),
    ("scrub-config", scrub::config),
    ("scrub-log", scrub::log),
    ("scrub-memory", whole::json_scrub),
    ("record", whole::large_record),
    ("line", policy::growth),
    ("history", history::growth),
    ("scrub-growth", scrub::growth),
    ("snapshot", snapshots::against_git),
    ("snapshot-memory", snapshots::memory),
    ("install", install),
];

/// Runs those that are named, or all.
pub(crate) fn measure(names: &[String]) -> Result<()> {
    let known = BENCHMARKS.map(|(name, _)| name);
    ensure!(
        names.iter().all(|name| known.contains(&name.as_str())),
        "the benchmarks are {}",
        known.join(", ")
    );
    if cfg!(debug_assertions) {
        // Some of the work runs in this process, so it must be optimized too.
        run(&mut cargo("build --release"))?;
        return run(Command::new(built("release", "xtask")?)
            .arg("bench")
            .args(names));
    }
    println!("| Work | Measured | Target | Met |\n|---|---|---|---|");
    for (name, benchmark) in BENCHMARKS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            benchmark()?;
        }
    }
    Ok(())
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
