//! Whole processes of the release binary.

use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::data::{self, KEYS};
use super::measure::{Target, peak_mib, process_millis, race, report, versus};
use crate::scratch::Scratch;
use crate::tools::{built, read};

const SPLIT_AND_PARSE: &str = "
    for (const line of require('fs').readFileSync(process.argv[1], 'utf8').split('\\n'))
      if (line) JSON.parse(line)";

fn adapter(scratch: &Scratch, args: &[&str]) -> Result<Command> {
    let mut command = scratch.command(built("release", "junie-adapter")?);
    command.args(args).envs(KEYS);
    Ok(command)
}

fn node(scratch: &Scratch, args: &[&str]) -> Command {
    let mut command = scratch.command("node");
    command.args(args);
    command
}

fn peak(scratch: &Scratch, command: &Command) -> Result<f64> {
    let mut helper = scratch.command(env::current_exe()?);
    helper.envs(KEYS);
    peak_mib(helper, command)
}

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
    let (large, small) = race(
        11,
        || process_millis(&mut large),
        || process_millis(&mut small),
    )?;
    let work = "One record of 40 MB against one of 4 MB";
    report(
        work,
        large / small,
        "times the time",
        &versus(large, small),
        Target::AtMost(12.0),
    );
    Ok(())
}

/// Each run makes a new session, and so a durable commit. Only the probe is cached.
pub(super) fn cold_run() -> Result<()> {
    let scratch = Scratch::new(
        "release",
        &json!({ "actions": [{ "Session": null }, { "Finish": "Done." }] }),
    )?;
    let (mut ours, mut theirs) = (
        adapter(&scratch, &["run", "--json", "go"])?,
        node(&scratch, &["-e", "0"]),
    );
    process_millis(&mut ours)?;
    let mib = peak(&scratch, &ours)?;
    let (ours, theirs) = race(
        41,
        || process_millis(&mut ours),
        || process_millis(&mut theirs),
    )?;
    let work = "A cold `run` with an instant fake, against `node -e 0`";
    report(
        work,
        ours / theirs,
        "times the time",
        &versus(ours, theirs),
        Target::AtMost(0.5),
    );
    report("The same, memory", mib, "MiB", "", Target::AtMost(12.0));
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

/// The shell, the relay and a rule, as Junie would run them during a turn.
pub(super) fn hook_call() -> Result<()> {
    let scratch = Scratch::new(
        "release",
        &json!({ "actions": [{ "Session": null }, { "Touch": "ready" }, { "WaitFor": "done" }, { "Finish": "Done." }] }),
    )?;
    fs::write(
        scratch.file("config"),
        "policy: {rules: [{tool: Bash, match: git push, decision: deny}]}",
    )?;
    let payload = json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": { "command": "git push" } });
    fs::write(scratch.file("payload"), format!("{payload}\n"))?;
    let mut turn = adapter(
        &scratch,
        &[
            "run",
            "--json",
            "--config=config",
            "--state-dir=state",
            "--session=s",
            "go",
        ],
    )?;

    thread::scope(|scope| {
        let turn = scope.spawn(move || process_millis(&mut turn));
        while !scratch.file("ready").exists() && !turn.is_finished() {
            thread::sleep(Duration::from_millis(10));
        }
        let measured = time_hook(&scratch);
        fs::write(scratch.file("done"), "")?;
        measured
    })
}

fn time_hook(scratch: &Scratch) -> Result<()> {
    let config =
        fs::read(scratch.file("state/caches/adapter-junie/sessions/s/config/oneworks.json"))?;
    let config: Value = serde_json::from_slice(&config)?;
    let hook = config["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        .as_str()
        .context("no hook is staged")?;
    let call = || {
        let mut shell = scratch.command("sh");
        shell
            .args(["-c", hook])
            .stdin(File::open(scratch.file("payload"))?);
        anyhow::Ok(shell)
    };
    ensure!(
        read(&mut call()?)?.contains("deny"),
        "the rule did not decide"
    );
    let mut theirs = node(scratch, &["-e", "0"]);
    let (ours, theirs) = race(
        41,
        || process_millis(&mut call()?),
        || process_millis(&mut theirs),
    )?;
    let work = "A hook call that a rule decides, against `node -e 0`";
    report(
        work,
        ours / theirs,
        "times the time",
        &versus(ours, theirs),
        Target::AtMost(0.2),
    );
    Ok(())
}
