//! `demo`: the real lifecycle around a simulated Junie.

use std::fs;
use std::io::{IsTerminal, stderr};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::scratch::Scratch;
use crate::tools::{built, cargo, run};

const POLICY: &str = "\
policy:
  rules:
    - { tool: Bash, match: git push, decision: deny, reason: only people push }
";
const PROMPTS: [&str; 2] = [
    "Remember the word heron. Create the file `notes.md` containing `Ship on Friday`",
    "Read the file `notes.md`. Run the command `git push`. What word did I give you?",
];

pub(crate) fn show() -> Result<()> {
    run(&mut cargo("build --quiet --workspace --exclude xtask"))?;
    let pace = Duration::from_millis(if stderr().is_terminal() { 700 } else { 0 });
    let scratch = Scratch::new("debug", &json!({ "options": { "pace": pace } }))?;
    fs::write(scratch.file("junie.yaml"), POLICY)?;

    eprintln!("Simulated: the adapter is real, but Junie is fake-junie. No model is called.");
    for prompt in PROMPTS {
        eprintln!("\n$ junie-adapter run --session demo --config junie.yaml '{prompt}'");
        let mut turn = scratch.command(built("debug", "junie-adapter")?);
        run(turn.args(["run", "--session", "demo", "--config", "junie.yaml", prompt]))?;
    }
    ensure!(
        scratch.file("notes.md").exists(),
        "the first turn wrote no file"
    );
    Ok(())
}
