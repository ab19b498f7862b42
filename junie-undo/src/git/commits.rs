//! Looks for secrets in the commits that a turn made.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};

use junie_snapshot::git::{PlainGit, Repository};

use super::head::{Head, branch_tips, is_id};
use super::settings::redacted;
use crate::Archive;

/// A turn that pulls can bring in any amount of history. The newest commits are the turn's own.
const MAX_COMMITS: &str = "--max-count=1000";
const MAX_SEARCHED_BYTES: u64 = 256 << 20;

/// The commits that a repository had when the turn began.
#[derive(Clone, Debug)]
pub(super) struct History {
    pub(super) repository: Repository,
    known: BTreeSet<String>,
    /// The length of the log of where `HEAD` has been.
    log_bytes: u64,
}

impl History {
    pub(super) fn of(repository: Repository, archive: &Archive) -> Self {
        let mut known = branch_tips(&repository, archive);
        known.extend(Head::of(&repository, archive).commit);
        Self {
            log_bytes: log_file(&repository).metadata().map_or(0, |it| it.len()),
            known,
            repository,
        }
    }

    pub(super) fn empty(repository: Repository) -> Self {
        Self {
            repository,
            known: BTreeSet::new(),
            log_bytes: 0,
        }
    }

    /// Git is only started if `HEAD` has been on a commit that is new.
    pub(super) fn new_secrets(&self, archive: &Archive) -> Vec<String> {
        let mut visited = self.logged_commits();
        visited.extend(Head::of(&self.repository, archive).commit);
        let tips: Vec<&String> = visited.difference(&self.known).collect();
        match tips.is_empty() {
            true => Vec::new(),
            false => self.search(&tips, archive).unwrap_or_default(),
        }
    }

    /// A turn can commit on one branch and end on another. The branches themselves do not tell,
    /// since other worktrees move them too.
    fn logged_commits(&self) -> BTreeSet<String> {
        let file = log_file(&self.repository);
        let has_grown = file.metadata().is_ok_and(|it| it.len() > self.log_bytes);
        let log = has_grown
            .then(|| Repository::read_file(&file))
            .flatten()
            .unwrap_or_default();
        let new_part = usize::try_from(self.log_bytes)
            .ok()
            .and_then(|start| log.get(start..));
        let new_part = String::from_utf8_lossy(new_part.unwrap_or_default());
        let lines = new_part
            .lines()
            .filter(|line| !line.contains("\tcheckout: "));
        let ids = lines.filter_map(|line| line.split(' ').nth(1));
        ids.filter(|id| is_id(id)).map(str::to_owned).collect()
    }

    fn search(&self, tips: &[&String], archive: &Archive) -> Option<Vec<String>> {
        let git = PlainGit::new(&self.repository, &archive.scratch()).ok()?;
        let wanted = tips.iter().map(|id| format!("{id}\n"));
        let revisions: String = wanted
            .chain(self.known.iter().map(|id| format!("^{id}\n")))
            .collect();
        let mut log = git.command();
        log.args([
            "log",
            "--ignore-missing",
            "--stdin",
            MAX_COMMITS,
            "--format=%H",
            "-z",
        ]);
        log.args([
            "--topo-order",
            "--raw",
            "--no-abbrev",
            "--no-renames",
            "--diff-merges=first-parent",
        ]);
        let mut log = log
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .ok()?;
        // Git reads all of this before it prints anything.
        let _ = log.stdin.take()?.write_all(revisions.as_bytes());
        let log = log.wait_with_output().ok()?.stdout;
        let log = String::from_utf8_lossy(&log);

        let mut objects = Objects::open(&git, archive)?;
        let (mut found, mut commit) = (Vec::new(), "");
        let mut fields = log.split('\0').map(str::trim_start);
        while let Some(field) = fields.next() {
            match field.split(' ').collect::<Vec<_>>()[..] {
                [id] if is_id(id) => {
                    commit = id;
                    if objects.secrets_in(id) > 0 {
                        found.push(format!("the message of commit {commit:.12}"));
                    }
                }
                [_, _, old, new, _] => {
                    let path = redacted(fields.next()?.to_owned(), archive);
                    let count = objects.secrets_in(new);
                    if count > 0 && count > objects.secrets_in(old) {
                        found.push(format!("{path} in commit {commit:.12}"));
                    }
                }
                _ => {}
            }
        }
        Some(found)
    }
}

fn log_file(repository: &Repository) -> PathBuf {
    repository.git_dir.join("logs").join("HEAD")
}

/// One `git cat-file` that answers for any number of objects.
struct Objects<'a> {
    child: Child,
    answers: BufReader<ChildStdout>,
    archive: &'a Archive,
    bytes_left: u64,
}

impl<'a> Objects<'a> {
    fn open(git: &PlainGit, archive: &'a Archive) -> Option<Self> {
        let mut command = git.command();
        command.args(["cat-file", "--batch"]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .ok()?;
        Some(Self {
            answers: BufReader::new(child.stdout.take()?),
            child,
            archive,
            bytes_left: MAX_SEARCHED_BYTES,
        })
    }

    fn secrets_in(&mut self, id: &str) -> usize {
        let found = self
            .read(id)
            .and_then(|it| self.archive.secrets.redact(&it));
        found.map_or(0, |redacted| redacted.count)
    }

    /// Of a file that is past the size limit, only the start.
    fn read(&mut self, id: &str) -> Option<Vec<u8>> {
        let questions = self.child.stdin.as_mut().filter(|_| self.bytes_left > 0)?;
        questions.write_all(format!("{id}\n").as_bytes()).ok()?;
        let mut header = String::new();
        self.answers.read_line(&mut header).ok()?;
        let size: u64 = header.trim_end().rsplit(' ').next()?.parse().ok()?;
        self.bytes_left = self.bytes_left.saturating_sub(size);
        let mut object = self.answers.by_ref().take(size + 1);
        let mut start = Vec::new();
        let limit = size.min(self.archive.limits.file_bytes);
        object.by_ref().take(limit).read_to_end(&mut start).ok()?;
        std::io::copy(&mut object, &mut std::io::sink()).ok()?;
        Some(start)
    }
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
