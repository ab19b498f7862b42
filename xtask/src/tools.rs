//! Runs other programs, and knows where things are.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub(crate) fn root() -> &'static Path {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    own.parent().unwrap_or(own)
}

/// A program that Cargo has built under this profile.
pub(crate) fn built(profile: &str, name: &str) -> Result<PathBuf> {
    let own = env::current_exe()?;
    let target = own
        .ancestors()
        .nth(2)
        .context("xtask is not in a target folder")?;
    Ok(target.join(profile).join(format!("{name}{EXE_SUFFIX}")))
}

/// The words of `args` are split at spaces.
pub(crate) fn cargo(args: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(args.split(' ')).current_dir(root());
    // What `cargo run` set for this package would make build scripts run again.
    let is_ours =
        |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)) {
        command.env_remove(name);
    }
    command
}

/// What `cargo metadata` says of each package in the workspace.
pub(crate) fn packages() -> Result<Vec<Value>> {
    let json = read(&mut cargo("metadata --format-version 1 --no-deps"))?;
    let mut metadata: Value = serde_json::from_str(&json)?;
    serde_json::from_value(metadata["packages"].take()).context("cargo listed no packages")
}

/// It runs in the npm package.
pub(crate) fn npm(args: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command
        .args(args.split(' '))
        .current_dir(root().join("oneworks"));
    command
}

/// Installs the npm package's dependencies, unless they are newer than its lock file.
pub(crate) fn npm_install() -> Result<()> {
    let modified = |name: &str| fs::metadata(root().join("oneworks").join(name))?.modified();
    match (
        modified("node_modules/.package-lock.json"),
        modified("package-lock.json"),
    ) {
        (Ok(installed), Ok(locked)) if installed >= locked => Ok(()),
        _ => run(&mut npm("ci --no-audit --no-fund --ignore-scripts")),
    }
}

pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| missing(command))?;
    ensure!(status.success(), "{} failed", describe(command));
    Ok(())
}

pub(crate) fn read(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| missing(command))?;
    ensure!(output.status.success(), "{} failed", describe(command));
    Ok(String::from_utf8(output.stdout)?)
}

pub(crate) fn works(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

fn missing(command: &Command) -> String {
    format!(
        "cannot start {}; install it",
        command.get_program().display()
    )
}

fn describe(command: &Command) -> String {
    let words = [command.get_program()]
        .into_iter()
        .chain(command.get_args());
    format!(
        "`{}`",
        words
            .map(|word| word.to_string_lossy())
            .collect::<Vec<_>>()
            .join(" ")
    )
}
