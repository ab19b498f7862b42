//! `fuzz`: libFuzzer on stable Rust, so without a sanitizer.

use std::fs;

use anyhow::{Result, ensure};

use crate::tools::{cargo, read, root, run as run_command, works};

pub(crate) fn run(seconds: u32, mut targets: Vec<String>) -> Result<()> {
    ensure!(
        works(&mut cargo("fuzz --version")),
        "run `cargo install --locked cargo-fuzz` first"
    );
    if targets.is_empty() {
        targets = read(&mut cargo("fuzz list"))?
            .lines()
            .map(str::to_owned)
            .collect();
    }
    let folder = root().join("fuzz");
    for target in targets {
        let corpus = folder.join("corpus").join(&target);
        fs::create_dir_all(&corpus)?;
        let mut fuzzer = cargo("fuzz run --sanitizer none --debug-assertions");
        fuzzer
            .arg(&target)
            .arg(corpus)
            .arg(folder.join("seeds"))
            .arg(root().join("fixtures/streams"));
        fuzzer.args([
            "--",
            "-timeout=10",
            "-max_len=4096",
            &format!("-max_total_time={seconds}"),
        ]);
        run_command(fuzzer.arg(format!("-dict={}", folder.join("words.dict").display())))?;
    }
    Ok(())
}
