//! A turn's snapshots, against what Git takes to look at the same files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use junie_scrub::KnownSecrets;
use junie_snapshot::{Redacted, Secrets};
use junie_undo::{Archive, Timeline, Turn};
use tempfile::TempDir;

use super::data::KEYS;
use super::measure::{Target, millis, process_millis, race, report, report_growth, versus};
use super::programs::{adapter, instant_turn, peak};
use crate::tools::run;

const FILES: usize = 5_000;
const FILES_PER_FOLDER: usize = 20;
const CHANGED: usize = 10;
const IGNORED: &str =
    "target/\nnode_modules/\ndist/\n*.log\n*.py[cod]\n.env\n.env.*\n/coverage\n**/tmp/*\n";

pub(super) fn against_git() -> Result<()> {
    let project = Project::new(FILES)?;
    let empty_repository = || {
        let folder = TempDir::new()?;
        run(git(folder.path()).args(["init", "--quiet"]))?;
        let mut add = git(&project.files());
        process_millis(
            add.env("GIT_DIR", folder.path().join(".git"))
                .args(["add", "-A"]),
        )
    };
    let (ours, gits) = race(7, || project.first_snapshot(), empty_repository)?;
    let work = "First snapshot of 5,000 files, against `git add -A` into an empty repository";
    report(
        work,
        ours / gits,
        "times the time",
        &versus(ours, gits),
        Target::AtMost(0.5),
    );

    let status = || process_millis(git(&project.files()).arg("status"));
    let (ours, gits) = race(31, || project.later_snapshot(), status)?;
    let work = "Later snapshot of 5,000 files with 10 changed, against `git status`";
    report(
        work,
        ours / gits,
        "times the time",
        &versus(ours, gits),
        Target::AtMost(2.0),
    );

    let large = Project::new(10 * FILES)?;
    let times = race(3, || large.first_snapshot(), || project.first_snapshot())?;
    report_growth("First snapshot of 50,000 files against 5,000", times);
    let times = race(11, || large.later_snapshot(), || project.later_snapshot())?;
    report_growth("Later snapshot of 50,000 files against 5,000", times);
    Ok(())
}

pub(super) fn memory() -> Result<()> {
    let scratch = instant_turn()?;
    fill(&scratch.file("."), 10 * FILES)?;
    let turn = adapter(&scratch, &["run", "--json", "go"])?;
    let mib = peak(&scratch, &turn)?.max(peak(&scratch, &turn)?);
    report(
        "A turn in a project of 50,000 files, memory",
        mib,
        "MiB",
        "",
        Target::AtMost(128.0),
    );
    Ok(())
}

/// A committed repository, and an archive that has recorded it once.
struct Project(TempDir);

impl Project {
    fn new(files: usize) -> Result<Self> {
        let project = Self(TempDir::new()?);
        fill(&project.files(), files)?;
        let turn = timeline(&project.archive()).begin(Turn::new(1, project.files()))?;
        turn.open()?;
        turn.close()?;
        Ok(project)
    }

    fn files(&self) -> PathBuf {
        self.0.path().join("project")
    }

    fn archive(&self) -> PathBuf {
        self.0.path().join("archive")
    }

    fn first_snapshot(&self) -> Result<f64> {
        let archive = TempDir::new()?;
        millis(|| {
            Ok(timeline(archive.path())
                .begin(Turn::new(1, self.files()))?
                .open()?)
        })
    }

    /// The slower of a turn's two, each after ten files have changed.
    fn later_snapshot(&self) -> Result<f64> {
        let turn = timeline(&self.archive()).begin(Turn::new(2, self.files()))?;
        self.edit()?;
        let opening = millis(|| Ok(turn.open()?))?;
        self.edit()?;
        let closing = millis(|| {
            let outcome = turn.close()?.context("the turn was not recorded")?;
            ensure!(outcome.diff.files.len() == CHANGED, "a change was missed");
            Ok(())
        })?;
        Ok(opening.max(closing))
    }

    fn edit(&self) -> Result<()> {
        for number in 0..CHANGED {
            let file = self.files().join(path(number * 97));
            fs::write(&file, fs::read_to_string(&file)? + "// one more line\n")?;
        }
        Ok(())
    }
}

/// Source files of 0.4 to 8 KiB, each unlike the others.
fn fill(root: &Path, files: usize) -> Result<()> {
    for number in 0..files {
        let file = root.join(path(number));
        fs::create_dir_all(file.parent().unwrap_or(root))?;
        let line = |at| format!("    let value_{at} = compute(input, {number}) + offset_{at};\n");
        fs::write(
            file,
            (0..8 + number * 37 % 150).map(line).collect::<String>(),
        )?;
    }
    fs::write(root.join(".gitignore"), IGNORED)?;
    run(git(root).args(["init", "--quiet"]))?;
    run(git(root).args(["add", "-A"]))?;
    let identity = [
        "-c",
        "user.name=Bench",
        "-c",
        "user.email=bench@example.com",
    ];
    run(git(root)
        .args(identity)
        .args(["-c", "gc.auto=0", "commit", "--quiet", "-m", "First"]))
}

fn path(number: usize) -> String {
    let folder = number / FILES_PER_FOLDER;
    format!("package-{}/module-{folder}/file-{number}.rs", folder % 25)
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder);
    command
        .env("GIT_CONFIG_GLOBAL", folder.join("none"))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    command
}

fn timeline(folder: &Path) -> Timeline {
    let mut archive = Archive::at(folder);
    archive.secrets = Arc::new(Search(KnownSecrets::new(KEYS.map(|(_, key)| key.into()))));
    archive.session("bench")
}

/// Searches each file for the keys, as a session does. None of these files holds one.
#[derive(Debug)]
struct Search(KnownSecrets);

impl Secrets for Search {
    fn redact(&self, content: &[u8]) -> Option<Redacted> {
        let (bytes, count) = (Vec::new(), 1);
        self.0
            .found_in(content)
            .then_some(Redacted { bytes, count })
    }

    fn fingerprint(&self) -> u32 {
        1
    }
}
