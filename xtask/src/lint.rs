//! `lint`: what tools and tables can check without running the code.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::tools::{cargo, npm, npm_install, root, run};
use crate::{circles, layers};

const CODES_PAGE: &str = "docs/events.md";
const WARNINGS_SOURCE: &str = "junie-session/src/config/fail_on.rs";

pub(crate) fn all() -> Result<()> {
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("fmt --manifest-path fuzz/Cargo.toml --check"))?;
    layers::check()?;
    circles::check(None)?;
    check_codes()?;
    check_warnings()?;
    run(&mut cargo(
        "clippy --workspace --all-targets --all-features -- -D warnings",
    ))?;
    run(cargo("doc --workspace --no-deps --all-features").env("RUSTDOCFLAGS", "-D warnings"))?;
    // libFuzzer does not build on Windows without a sanitizer's runtime.
    if !cfg!(windows) {
        run(&mut cargo(
            "clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings",
        ))?;
    }
    npm_install()?;
    run(&mut npm("run --silent lint"))
}

/// Error codes are a promise, so the manual must list exactly those that the code has.
fn check_codes() -> Result<()> {
    let mut in_code = BTreeSet::new();
    for package in fs::read_dir(root())? {
        let package = package?;
        let name = package.file_name().to_string_lossy().into_owned();
        if !name.starts_with("junie-") && name != "oneworks" {
            continue;
        }
        for entry in WalkDir::new(package.path().join("src")) {
            let entry = entry?;
            if entry.file_type().is_file() {
                in_code.extend(codes_in(&fs::read_to_string(entry.path())?, &['"', '\'']));
            }
        }
    }
    let in_manual = codes_in(&fs::read_to_string(root().join(CODES_PAGE))?, &['`']);
    let differences: Vec<_> = in_code.symmetric_difference(&in_manual).collect();
    ensure!(
        differences.is_empty(),
        "the code and {CODES_PAGE} disagree on {differences:?}"
    );
    Ok(())
}

/// `--fail-on` refuses a code that it does not know, so it must know every warning.
fn check_warnings() -> Result<()> {
    let page = fs::read_to_string(root().join(CODES_PAGE))?;
    let table = page.split("\n**").find(|part| part.starts_with("Warnings"));
    let warnings = codes_in(table.context("the table of warnings is gone")?, &['`']);
    let known = codes_in(&fs::read_to_string(root().join(WARNINGS_SOURCE))?, &['"']);
    let missing: Vec<_> = warnings.difference(&known).collect();
    ensure!(missing.is_empty(), "{WARNINGS_SOURCE} lacks {missing:?}");
    Ok(())
}

fn codes_in(text: &str, quotes: &[char]) -> BTreeSet<String> {
    let is_code = |word: &&str| {
        word.starts_with("junie_")
            && word
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    };
    text.split(quotes)
        .filter(is_code)
        .map(str::to_owned)
        .collect()
}
