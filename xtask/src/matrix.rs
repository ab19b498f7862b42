//! `matrix`: builds and tests a project for each common tool in the sandbox, with the real tool.
//!
//! Each row is a script in `xtask/matrix`. It first runs outside the sandbox, as its user would,
//! so that a row only fails for what the sandbox does. Nothing needs the network.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::scratch::KEY;
use crate::tools::{built, cargo, read, root, run as run_command};

struct Row {
    name: &'static str,
    /// All the settings that its turns get.
    flags: &'static [&'static str],
}

const fn row(name: &'static str, flags: &'static [&'static str]) -> Row {
    Row { name, flags }
}

const WORKSPACE: &str = "--sandbox=workspace";
const READ_ONLY: &str = "--sandbox=read-only";
const ROWS: [Row; 13] = [
    row("npm", &[WORKSPACE]),
    row("yarn1", &[WORKSPACE]),
    row("yarn4", &[WORKSPACE]),
    row("pnpm", &[WORKSPACE]),
    row("cargo", &[WORKSPACE]),
    row("maven", &[WORKSPACE, "--share=maven"]),
    row("go", &[WORKSPACE]),
    row("pytest", &[WORKSPACE]),
    row("pytest", &[READ_ONLY]),
    row("tsx", &[WORKSPACE]),
    row("tsx", &[READ_ONLY]),
    row("zsh", &[READ_ONLY]),
    row("git-lfs", &[READ_ONLY]),
];

/// Where a turn starts, below the scratch home.
const PLACES: [(&str, &str); 3] = [
    ("Top", "code/repo"),
    ("Subfolder", "code/repo/app"),
    ("Linked worktree", "code/tree"),
];

/// `YARN1` and `YARN4` name the two programs called `yarn`, and `MAVEN_REPO` a Maven repository
/// with the plugins and Mockito.
const INHERITED: [&str; 5] = ["PATH", "RUSTUP_HOME", "YARN1", "YARN4", "MAVEN_REPO"];

/// `flags` go to every turn.
pub(crate) fn run(names: &[String], flags: &[String], should_build: bool) -> Result<()> {
    if should_build {
        run_command(&mut cargo("build --workspace --bins"))?;
    }
    println!(
        "| Tool | Flags | {} |",
        PLACES.map(|(title, _)| title).join(" | ")
    );
    println!("|---|---|---|---|---|");
    let mut failures = 0;
    let is_chosen = |row: &&Row| names.is_empty() || names.iter().any(|name| name == row.name);
    for row in ROWS.iter().filter(is_chosen) {
        let user = User::new(row)?;
        let version = user.set_up().with_context(|| {
            format!(
                "{} does not work outside the sandbox; is it installed?",
                row.name
            )
        })?;
        let cells = PLACES.map(|(_, place)| match user.turn(place, flags) {
            Ok(()) => "passes",
            Err(error) => {
                eprintln!("{} in {place}: {error:#}", row.name);
                failures += 1;
                "FAILS"
            }
        });
        let (version, flags) = (version.trim(), row.flags.join(" "));
        println!("| {version} | `{flags}` | {} |", cells.join(" | "));
    }
    ensure!(failures == 0, "{failures} of the turns failed");
    Ok(())
}

/// A scratch home with one row's project in it.
struct User {
    row: &'static Row,
    /// Outside `/tmp`, which stays closed if it holds the home.
    home: tempfile::TempDir,
}

impl User {
    fn new(row: &'static Row) -> Result<Self> {
        let home = tempfile::TempDir::with_prefix_in("junie-matrix-", "/var/tmp")?;
        let scripts = root().join("xtask/matrix");
        let script = [row.name, "common"].map(|name| scripts.join(format!("{name}.sh")));
        let script = [fs::read(&script[0])?, fs::read(&script[1])?].concat();
        fs::write(home.path().join("row.sh"), script)?;
        Ok(Self { row, home })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn command(&self, program: &Path, folder: &str) -> Command {
        let inherited = INHERITED.map(|name| Some((name, env::var_os(name)?)));
        let mut command = Command::new(program);
        command
            .current_dir(self.path(folder))
            .env_clear()
            .envs(inherited.into_iter().flatten())
            .env("HOME", self.home.path())
            .env("RUSTUP_AUTO_INSTALL", "0");
        command
    }

    /// Returns the tool's name and version.
    fn set_up(&self) -> Result<String> {
        read(self.command("bash".as_ref(), "").args(["row.sh", "set_up"]))
    }

    fn turn(&self, place: &str, flags: &[String]) -> Result<()> {
        let session = place.replace('/', "-");
        let script = self.path("row.sh");
        let prompt = format!("run the command `bash {} in_session`", script.display());
        let mut adapter = self.command(&built("debug", "junie-adapter")?, place);
        adapter
            .args(["run", "--session", &session, "--state-dir"])
            .arg(self.path("state"))
            .arg("--junie")
            .arg(built("debug", "fake-junie")?)
            .args(self.row.flags)
            .args(flags)
            .arg(prompt)
            .env("JUNIE_API_KEY", KEY);
        let turn = adapter.output()?;
        ensure!(
            turn.status.success(),
            "{}",
            String::from_utf8_lossy(&turn.stderr)
        );

        let home = self
            .path("state/caches/adapter-junie/sessions")
            .join(session)
            .join("home");
        let log = fs::read_to_string(home.join("matrix.log")).context("Junie ran no command")?;
        ensure!(log.ends_with("passed\n"), "{log}");
        Ok(())
    }
}

impl Drop for User {
    /// Go makes its module cache read-only.
    fn drop(&mut self) {
        let _ = Command::new("chmod")
            .args(["-R", "u+w"])
            .arg(self.home.path())
            .status();
    }
}
