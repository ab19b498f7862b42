//! Whatever a turn appends to `.git/config`, an undo leaves the settings that run programs as they
//! were, and gives the user's file back.
#![no_main]

use std::fs;

use junie_snapshot::git::Config;
use junie_undo::{Archive, Options, Turn};

const CONFIG: &[u8] = b"[core]\n\tpager = less\n\teditor = vi\n";
const WATCHED: [&str; 4] = [
    "core.pager",
    "core.editor",
    "core.fsmonitor",
    "include.path",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (project, state) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = |name: &str| project.path().join(name);
    fs::create_dir(path(".git")).unwrap();
    fs::write(path(".git/HEAD"), "ref: refs/heads/main\n").unwrap();
    fs::write(path(".git/config"), CONFIG).unwrap();
    fs::write(path("notes"), "mine").unwrap();

    let session = Archive::at(state.path()).session("fuzz");
    let turn = session.begin(Turn::new(1, project.path())).unwrap();
    turn.open().unwrap();
    fs::write(
        path(".git/config"),
        [CONFIG, b"\tfsmonitor = ", data].concat(),
    )
    .unwrap();
    fs::write(path("notes"), [b"-", data].concat()).unwrap();
    assert!(turn.close().unwrap().unwrap().programs_message().is_some());
    drop(turn);

    session.undo(Options::default()).unwrap();
    assert_eq!(fs::read(path("notes")).unwrap(), b"mine");
    let (before, now) = (Config::parse(CONFIG), Config::read(&path(".git/config")));
    assert_eq!(
        WATCHED.map(|key| now.get(key)),
        WATCHED.map(|key| before.get(key))
    );
});
