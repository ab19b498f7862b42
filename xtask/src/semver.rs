//! `semver`: no program written against the last release may stop compiling.

use anyhow::{Result, ensure};

use crate::tools::{cargo, run, works};

const RELEASE: &str = "6b0d807";
/// The libraries that it had.
const RELEASED: [&str; 8] = [
    "protocol", "scrub", "args", "env", "process", "hooks", "install", "session",
];

pub(crate) fn check() -> Result<()> {
    ensure!(
        works(&mut cargo("semver-checks --version")),
        "cargo-semver-checks is missing; run `cargo install --locked cargo-semver-checks`"
    );
    // A minor release may add and deprecate, whatever the version numbers would allow.
    let mut command = cargo("semver-checks --all-features --release-type minor");
    command.args(["--baseline-rev", RELEASE]);
    run(command.args(RELEASED.map(|name| format!("--package=junie-{name}"))))
}
