//! Clocks, peaks and the rows of the table.

use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use crate::tools::{read, run};

#[derive(Clone, Copy)]
pub(super) enum Target {
    AtLeast(f64),
    AtMost(f64),
}

pub(super) fn report(work: &str, value: f64, unit: &str, detail: &str, target: Target) {
    let (is_met, target) = match target {
        Target::AtLeast(limit) => (value >= limit, format!("at least {limit}")),
        Target::AtMost(limit) => (value <= limit, format!("at most {limit}")),
    };
    let detail = if detail.is_empty() {
        String::new()
    } else {
        format!(" ({detail})")
    };
    println!(
        "| {work} | {value:.2} {unit}{detail} | {target} | {} |",
        if is_met { "yes" } else { "**no**" }
    );
}

/// The milliseconds for an input, and for a tenth of it.
pub(super) fn report_growth(work: &str, (large, small): (f64, f64)) {
    let detail = versus(large, small);
    report(
        work,
        large / small,
        "times the time",
        &detail,
        Target::AtMost(12.0),
    );
}

pub(super) fn versus(first: f64, second: f64) -> String {
    format!("{first:.1} ms against {second:.1} ms")
}

/// The median milliseconds of each, taken in turns so that both meet the same noise.
pub(super) fn race(
    rounds: usize,
    mut first: impl FnMut() -> Result<f64>,
    mut second: impl FnMut() -> Result<f64>,
) -> Result<(f64, f64)> {
    let (mut firsts, mut seconds) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        firsts.push(first()?);
        seconds.push(second()?);
    }
    Ok((median(firsts), median(seconds)))
}

pub(super) fn typical(rounds: usize, mut work: impl FnMut() -> Result<f64>) -> Result<f64> {
    (0..rounds)
        .map(|_| work())
        .collect::<Result<_>>()
        .map(median)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub(super) fn millis<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    std::hint::black_box(work()?);
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}

/// From its start to its exit, with its output thrown away.
pub(super) fn process_millis(command: &mut Command) -> Result<f64> {
    millis(|| run(command.stdout(Stdio::null())))
}

/// `helper` starts xtask. A child inherits its parent's peak, so the parent must be fresh.
pub(super) fn peak_mib(mut helper: Command, command: &Command) -> Result<f64> {
    helper
        .args(["peak", "--"])
        .arg(command.get_program())
        .args(command.get_args());
    Ok(read(&mut helper)?.trim().parse::<f64>()? / 1024.0)
}

pub(crate) fn print_peak(command: &[OsString]) -> Result<()> {
    let usage = Command::new(&command[0])
        .args(&command[1..])
        .stdout(Stdio::null())
        .spawn()?
        .wait4()?;
    ensure!(usage.status.success(), "the measured command failed");
    println!("{}", usage.rusage.maxrss / 1024);
    Ok(())
}
