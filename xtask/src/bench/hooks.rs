//! Hook calls as Junie makes them during a turn: the shell, the relay and the gate.

use std::fs::{self, File};
use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::measure::{Target, process_millis, race, report, versus};
use super::programs::{adapter, node, peak};
use crate::scratch::Scratch;
use crate::tools::read;

const CONFIG: &str = "../state/caches/adapter-junie/sessions/s/config/oneworks.json";
/// It takes the parser, the tables and the rules for paths, and is denied at its very end.
const LINE: &str = "cd app && npm test 2>&1 | tee test.log && rm -rf dist && git add -A \
    && git commit -m 'Fix the build' && git push";

pub(super) fn preset_call() -> Result<()> {
    during_a_turn(|scratch, hook| {
        write_payload(scratch, &json!({ "command": LINE }).to_string())?;
        let call = |line: &str| process_millis(&mut shell(scratch, line)?);
        let answer = read(&mut shell(scratch, hook)?)?;
        ensure!(answer.contains("remote"), "the preset did not decide");

        let (ours, bare) = race(301, || call(hook), || call("/bin/cat"))?;
        report(
            "A hook call that `guarded` decides, against `sh -c /bin/cat`",
            ours / bare,
            "times the time",
            &versus(ours, bare),
            Target::AtMost(2.0),
        );
        let mut node = node(scratch, &["-e", "0"]);
        let (ours, node) = race(41, || call(hook), || process_millis(&mut node))?;
        report(
            "The same, against `node -e 0`",
            ours / node,
            "times the time",
            &versus(ours, node),
            Target::AtMost(0.2),
        );
        Ok(())
    })?;
    Ok(())
}

pub(super) fn large_payloads() -> Result<()> {
    let list = |item: &str| format!("[{}0]", item.repeat(12_000_000 / item.len()));
    let long_text = format!("\"{}\",", "a b ".repeat(100));
    let inputs = [
        list("12,"),
        list("{},"),
        list("\"\","),
        list(&long_text),
        json!("ls; ".repeat(3_000_000)).to_string(),
        json!("\n\"".repeat(3_000_000)).to_string(),
    ];
    let mib = during_a_turn(|scratch, hook| {
        for input in &inputs {
            write_payload(scratch, &format!(r#"{{"command":{input}}}"#))?;
            process_millis(&mut shell(scratch, hook)?)?;
        }
        Ok(())
    })?;
    report(
        "A turn with hook payloads of 12 MB in six shapes, memory",
        mib,
        "MiB",
        "",
        Target::AtMost(128.0),
    );
    Ok(())
}

/// `work` gets the staged `PreToolUse` command. It returns the adapter's peak in MiB.
fn during_a_turn(work: impl FnOnce(&Scratch, &str) -> Result<()>) -> Result<f64> {
    let actions = json!([
        { "Session": null }, { "Touch": "ready" }, { "WaitFor": "done" }, { "Finish": "Done." }
    ]);
    let scratch = Scratch::new("release", &json!({ "actions": actions }))?;
    let mut turn = adapter(&scratch, &["run", "--json", "--preset=guarded", "go"])?;
    turn.args(["--state-dir=../state", "--session=s"]);
    thread::scope(|scope| {
        let turn = scope.spawn(|| peak(&scratch, &turn));
        while !scratch.file("ready").exists() && !turn.is_finished() {
            thread::sleep(Duration::from_millis(10));
        }
        let worked = staged_hook(&scratch).and_then(|hook| work(&scratch, &hook));
        fs::write(scratch.file("done"), "")?;
        worked.and(turn.join().ok().context("the turn's thread panicked")?)
    })
}

fn staged_hook(scratch: &Scratch) -> Result<String> {
    let config: Value = serde_json::from_slice(&fs::read(scratch.file(CONFIG))?)?;
    let hook = config["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str();
    Ok(hook.context("no hook is staged")?.to_owned())
}

fn write_payload(scratch: &Scratch, input: &str) -> Result<()> {
    let payload =
        format!(r#"{{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{input}}}"#);
    Ok(fs::write(scratch.file("payload"), payload + "\n")?)
}

fn shell(scratch: &Scratch, line: &str) -> Result<Command> {
    let mut shell = scratch.command("sh");
    shell
        .args(["-c", line])
        .stdin(File::open(scratch.file("payload"))?);
    Ok(shell)
}
