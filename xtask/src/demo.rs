//! `demo`: the real lifecycle around a simulated Junie.

use std::io::{IsTerminal, stderr};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::scratch::Scratch;
use crate::tools::{built, cargo, run};

const PROMPTS: [&str; 2] = [
    "Remember the word heron. Create the file `notes.md` containing `Ship on Friday`",
    "Run the command `wc -w notes.md`. Run the command `git push`. What word did I give you?",
];

pub(crate) fn show() -> Result<()> {
    run(&mut cargo("build --quiet --workspace --exclude xtask"))?;
    play()
}

/// It needs the debug programs to be built.
pub(crate) fn play() -> Result<()> {
    let pace = Duration::from_millis(if stderr().is_terminal() { 700 } else { 0 });
    let scratch = Scratch::new("debug", &json!({ "options": { "pace": pace } }))?;
    let program = built("debug", "junie-adapter")?;

    eprintln!("Simulated: the adapter is real, but Junie is fake-junie. No model is called.");
    for prompt in PROMPTS {
        eprintln!("\n$ junie-adapter run --session demo '{prompt}'");
        let mut turn = scratch.command(&program);
        run(turn.args(["run", "--session", "demo", prompt]))?;
    }
    ensure!(
        scratch.file("notes.md").exists(),
        "the first turn wrote no file"
    );
    for line in ["diff --all", "undo"] {
        eprintln!("\n$ junie-adapter {line}");
        run(scratch.command(&program).args(line.split(' ')))?;
    }
    ensure!(!scratch.file("notes.md").exists(), "undo left the file");
    Ok(())
}
