//! `test` and `faults`.

use std::process::Command;
use std::thread;

use anyhow::Result;

use crate::demo;
use crate::tools::{built, cargo, npm, npm_install, run, works};

/// A program, the flag that shows that it works, and the tests that need it.
const OPTIONAL_TOOLS: [(&str, &str, &str); 2] = [
    ("java", "-version", "real_jvm"),
    ("jq", "--version", "real_jq"),
];

pub(crate) fn all() -> Result<()> {
    run(&mut cargo("test --locked --workspace --no-run"))?;
    let programs = [
        ("FAKE_JUNIE", built("debug", "fake-junie")?),
        ("JUNIE_ADAPTER_BIN", built("debug", "junie-adapter")?),
    ];
    // Most of their time is spent waiting for a child or a deadline.
    let threads = thread::available_parallelism()?.get().max(4).to_string();
    let mut tests = cargo("test --workspace --quiet");
    run(tests
        .env("RUST_TEST_THREADS", threads)
        .envs(programs.clone()))?;

    // A plain `cargo test` leaves these out, since it cannot count on other programs.
    let mut with_tools = cargo("test --workspace --quiet --test it -- --ignored real_npm");
    for (program, flag, tests) in OPTIONAL_TOOLS {
        if works(Command::new(program).arg(flag)) {
            with_tools.arg(tests);
        } else {
            eprintln!("There is no {program}, so the tests named {tests} are skipped.");
        }
    }
    run(with_tools.envs(programs.clone()))?;
    run(Command::new(built("debug/examples", "embed")?).envs(programs.clone()))?;
    demo::play()?;

    npm_install()?;
    run(npm("test").envs(programs))
}

pub(crate) fn faults() -> Result<()> {
    run(&mut cargo("build --release"))?;
    let mut test = cargo("test --release --workspace --test faults -- --nocapture");
    run(test
        .env("JUNIE_FAULTS", "full")
        .env("FAKE_JUNIE", built("release", "fake-junie")?))
}
