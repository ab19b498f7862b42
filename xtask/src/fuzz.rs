//! `fuzz` and `seeds`: libFuzzer on stable Rust, so without a sanitizer.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::tools::{built, cargo, packages, read, root, run, works};

const SEED_FOLDERS: [&str; 2] = ["fuzz/seeds", "fixtures/streams"];

pub(crate) fn explore(seconds: u32, mut names: Vec<String>) -> Result<()> {
    ensure!(
        works(&mut cargo("fuzz --version")),
        "run `cargo install --locked cargo-fuzz` first"
    );
    if names.is_empty() {
        names = targets()?;
    }
    let folder = root().join("fuzz");
    for name in names {
        let corpus = folder.join("corpus").join(&name);
        fs::create_dir_all(&corpus)?;
        let mut fuzzer = cargo("fuzz run --sanitizer none --debug-assertions");
        fuzzer.arg(&name).arg(corpus).args(SEED_FOLDERS);
        fuzzer.args([
            "--",
            "-timeout=10",
            "-max_len=4096",
            &format!("-max_total_time={seconds}"),
        ]);
        run(fuzzer.arg(format!("-dict={}", folder.join("words.dict").display())))?;
    }
    Ok(())
}

/// Gives each seed to each target once. That needs no instrumented build, and so no `cargo-fuzz`.
pub(crate) fn replay_seeds() -> Result<()> {
    let (targets, seeds) = (targets()?, seeds()?);
    check_every_library_is_fuzzed(&targets)?;
    let programs = built("debug", "xtask")?;
    let target_dir = programs.ancestors().nth(2).context("no target folder")?;
    run(cargo("build --locked --manifest-path fuzz/Cargo.toml --target-dir").arg(target_dir))?;
    for name in &targets {
        let output = Command::new(built("debug", name)?).args(&seeds).output()?;
        let log = String::from_utf8_lossy(&output.stderr);
        let replayed = log.lines().filter(|line| line.starts_with("Executed "));
        ensure!(
            output.status.success() && replayed.count() == seeds.len(),
            "{log}\nthe fuzz target {name} failed on the last seed above"
        );
    }
    println!(
        "{} fuzz targets passed {} seeds",
        targets.len(),
        seeds.len()
    );
    Ok(())
}

fn check_every_library_is_fuzzed(targets: &[String]) -> Result<()> {
    let sources = (targets.iter())
        .map(|name| fs::read_to_string(source_of(name)))
        .collect::<Result<String, _>>()?;
    for package in packages()? {
        let is_published = package["publish"].is_null();
        let targets = package["targets"].as_array().into_iter().flatten();
        for library in targets.filter(|target| is_published && target["kind"][0] == "lib") {
            let name = library["name"].as_str().unwrap_or_default();
            ensure!(
                sources.contains(&format!("{name}::")),
                "no fuzz target uses {name}; add one to fuzz/ that asserts one of its laws"
            );
        }
    }
    Ok(())
}

fn source_of(target: &str) -> PathBuf {
    root().join(format!("fuzz/fuzz_targets/{target}.rs"))
}

fn targets() -> Result<Vec<String>> {
    let mut metadata =
        cargo("metadata --format-version 1 --no-deps --manifest-path fuzz/Cargo.toml");
    let metadata: serde_json::Value = serde_json::from_str(&read(&mut metadata)?)?;
    let targets = metadata["packages"][0]["targets"].as_array();
    let targets = targets.context("cargo listed no fuzz targets")?.iter();
    let names = targets.filter_map(|target| target["name"].as_str());
    Ok(names.map(str::to_owned).collect())
}

fn seeds() -> Result<Vec<PathBuf>> {
    let mut seeds = Vec::new();
    for folder in SEED_FOLDERS {
        for entry in fs::read_dir(root().join(folder))? {
            seeds.push(entry?.path());
        }
    }
    seeds.sort();
    Ok(seeds)
}
