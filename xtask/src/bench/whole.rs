//! Whole processes of the release binary.

use std::fs;

use anyhow::Result;
use serde_json::json;

use super::data;
use super::measure::{Target, process_millis, race, report, report_growth, versus};
use super::programs::{adapter, instant_turn, node, peak};
use crate::scratch::Scratch;

const SPLIT_AND_PARSE: &str = "
    for (const line of require('fs').readFileSync(process.argv[1], 'utf8').split('\\n'))
      if (line) JSON.parse(line)";

pub(super) fn replay() -> Result<()> {
    let scratch = Scratch::new("release", &json!({}))?;
    data::write_stream(&scratch.file("steps"), (0..200_000).map(data::step))?;
    let mut ours = adapter(&scratch, &["replay", "--json", "steps"])?;
    let mut theirs = node(&scratch, &["-e", SPLIT_AND_PARSE, "steps"]);
    let (ours, theirs) = race(
        11,
        || process_millis(&mut ours),
        || process_millis(&mut theirs),
    )?;
    let work = "`replay --json` of 200,000 steps, against Node's split and parse";
    report(
        work,
        theirs / ours,
        "times the speed",
        &versus(ours, theirs),
        Target::AtLeast(1.5),
    );
    Ok(())
}

pub(super) fn large_record() -> Result<()> {
    let scratch = Scratch::new("release", &json!({}))?;
    let replay_of = |name: &str, bytes: usize| {
        let line = data::step(1)["details"].to_string();
        let step =
            json!({ "type": "step", "name": "cat", "output": line.repeat(bytes / line.len()) });
        data::write_stream(&scratch.file(name), [step].into_iter())?;
        adapter(&scratch, &["replay", "--json", name])
    };
    let (mut large, mut small) = (
        replay_of("large", 40_000_000)?,
        replay_of("small", 4_000_000)?,
    );
    let times = race(
        11,
        || process_millis(&mut large),
        || process_millis(&mut small),
    )?;
    report_growth("One record of 40 MB against one of 4 MB", times);
    Ok(())
}

/// Each run makes a new session, and so a durable commit. Only the probe is cached.
pub(super) fn cold_runs() -> Result<()> {
    let unguarded = [
        "--preset=none",
        "--sandbox=off",
        "--share=none",
        "--no-snapshots",
    ];
    cold_run("A cold `run` with the defaults", &[], 0.75, 16.0)?;
    cold_run("A cold `run` with everything off", &unguarded, 0.5, 12.0)
}

fn cold_run(work: &str, flags: &[&str], most_of_node: f64, most_mib: f64) -> Result<()> {
    let scratch = instant_turn()?;
    for number in 0..20 {
        fs::write(scratch.file(&format!("{number}.txt")), number.to_string())?;
    }
    for git in [["init", "--quiet"], ["add", "."]] {
        process_millis(scratch.command("git").args(git))?;
    }
    let mut ours = adapter(&scratch, &[&["run", "--json", "go"], flags].concat())?;
    let mut theirs = node(&scratch, &["-e", "0"]);
    process_millis(&mut ours)?;
    let mib = peak(&scratch, &ours)?;
    let (ours, theirs) = race(
        41,
        || process_millis(&mut ours),
        || process_millis(&mut theirs),
    )?;
    report(
        &format!("{work}, against `node -e 0`"),
        ours / theirs,
        "times the time",
        &versus(ours, theirs),
        Target::AtMost(most_of_node),
    );
    report("The same, memory", mib, "MiB", "", Target::AtMost(most_mib));
    Ok(())
}

pub(super) fn long_stream() -> Result<()> {
    let scratch = Scratch::new("release", &json!({}))?;
    let count = 1_000_000_000 / data::step(0).to_string().len() as u64;
    data::write_stream(&scratch.file("steps"), (0..count).map(data::step))?;
    let mib = peak(
        &scratch,
        &adapter(&scratch, &["replay", "--json", "steps"])?,
    )?;
    report(
        "`replay --json` of 1 GB of small records, memory",
        mib,
        "MiB",
        "",
        Target::AtMost(32.0),
    );
    Ok(())
}

pub(super) fn json_scrub() -> Result<()> {
    const BYTES: usize = 40_000_000;
    let scratch = Scratch::new("release", &json!({}))?;
    let numbers = format!("[{}0]", "12,".repeat(BYTES / 3));
    let mut mib = 0.0_f64;
    for input in [data::config(BYTES), numbers] {
        fs::write(scratch.file("input.json"), input)?;
        let scrub = adapter(&scratch, &["scrub", "--format=json", "input.json"])?;
        mib = mib.max(peak(&scratch, &scrub)?);
    }
    report(
        "`scrub` of 40 MB of JSON, a config or numbers, memory",
        mib * 1024.0 * 1024.0 / BYTES as f64,
        "times the input",
        "",
        Target::AtMost(4.0),
    );
    Ok(())
}
