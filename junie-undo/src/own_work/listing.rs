//! Asks Git which files it has.

use std::collections::HashMap;
use std::path::Path;

use junie_snapshot::TreePath;
use junie_snapshot::git::PlainGit;

/// A file in the index or in a commit.
pub(super) struct Blob {
    pub(super) id: String,
    pub(super) is_executable: bool,
    pub(super) is_assumed_unchanged: bool,
}

/// Reads the lines of `ls-files --stage -v` (tag, mode, id, stage) or `ls-tree` (mode, type, id).
pub(super) fn blobs(lines: Vec<Vec<u8>>) -> Option<HashMap<Vec<u8>, Blob>> {
    let blob = |line: Vec<u8>| {
        let (facts, path) = line.split_at(line.iter().position(|&byte| byte == b'\t')?);
        let facts: Vec<&str> = str::from_utf8(facts).ok()?.split(' ').collect();
        let blob = Blob {
            id: (*facts.get(2)?).to_owned(),
            is_executable: facts.contains(&"100755"),
            is_assumed_unchanged: facts[0] == "h",
        };
        Some((path[1..].to_vec(), blob))
    };
    lines.into_iter().map(blob).collect()
}

pub(super) fn list(git: &PlainGit, args: &[&str], paths: &[TreePath]) -> Option<Vec<Vec<u8>>> {
    let (subcommand, args) = args.split_first()?;
    let mut command = git.command();
    command.args([subcommand, "-z"]).args(args).arg("--");
    let output = command
        .args(paths.iter().map(|path| path.under(Path::new("."))))
        .output()
        .ok()?;
    let lines = output
        .stdout
        .split(|&byte| byte == 0)
        .filter(|line| !line.is_empty());
    output
        .status
        .success()
        .then(|| lines.map(<[u8]>::to_vec).collect())
}
