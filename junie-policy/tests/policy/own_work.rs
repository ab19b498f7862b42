//! What an agent may discard with no question, and where its shell may be.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use junie_policy::Decision::{Allow, Ask, Deny};
use junie_policy::{
    Discard, Judge, OwnWork, Preset, RevertFrom, SandboxLimits, ShellFolders, Source,
};
use serde_json::json;

use crate::support::{assert_decisions, bash, places, preset};

const PROJECT: &str = "/home/pat/code/shop";
const OWN: &[&str] = &[
    "src/edited.py",
    "probe",
    "probe/app",
    "out_1.txt",
    "out_2.txt",
    "util",
    "Probe.md",
];
const USERS: &[&str] = &["src", "src/users.py", "src/util", "notes_1.txt", "probe.md"];

/// A synthetic turn. The whole project counts as the agent's if `is_all_own`.
struct Turn {
    is_all_own: bool,
}

fn in_project(path: &str) -> PathBuf {
    Path::new(PROJECT).join(path)
}

fn all_paths() -> impl Iterator<Item = PathBuf> {
    OWN.iter()
        .chain(USERS)
        .chain(&[""])
        .map(|path| in_project(path))
}

impl OwnWork for Turn {
    fn is_own(&self, discard: &Discard) -> bool {
        let paths = match discard {
            Discard::Delete(paths)
            | Discard::Revert { paths, .. }
            | Discard::Clean { paths, .. } => paths,
            Discard::ResetHard { .. } => return self.is_all_own,
        };
        self.is_all_own
            || paths
                .iter()
                .all(|path| OWN.iter().any(|own| *path == in_project(own)))
    }

    fn save(&self, _: &Discard) -> Result<String, String> {
        Err("the judge must not save".to_owned())
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let inside = all_paths().filter(|path| path.parent() == Some(folder));
        inside
            .map(|path| path.file_name().unwrap().to_string_lossy().into())
            .collect()
    }
}

fn judge(is_all_own: bool) -> Judge {
    preset(Preset::Guarded).own_work(Some(Arc::new(Turn { is_all_own })))
}

#[test]
fn its_own_work_is_discarded_with_no_question() {
    assert_decisions(
        &judge(false),
        Some(Allow),
        &[
            "git checkout src/edited.py",
            "git checkout HEAD -- src/edited.py && pytest",
            "git -C src restore edited.py",
            "git clean -fd probe",
            "rm -rf probe/ build /tmp/a out_*.txt",
            // The user's `probe.md` is another file where both names exist.
            "rm -rf Probe.md",
            // On a disk that ignores letter case, this is its own `out_1.txt`.
            "rm -rf OUT_1.txt",
            "cd probe && rm -r app",
            "git stash; git stash pop; rm -rf probe",
            "mkdir -p fresh/a && touch fresh/a/b; rm -rf fresh",
        ],
    );
    assert_decisions(
        &judge(true),
        Some(Allow),
        &[
            "git reset --hard",
            "git checkout .",
            "git clean -fdx",
            "git restore '*.py'",
        ],
    );
}

#[test]
fn the_users_work_and_what_cannot_be_seen_are_asked_about() {
    assert_decisions(
        &judge(false),
        Some(Ask),
        &[
            "git checkout src/edited.py src/users.py",
            "git reset --hard",
            "rm -rf probe src",
            "rm -rf probe*",
            "rm -rf probe missing",
            "rm -rf probe && git push",
        ],
    );
    assert_decisions(
        &judge(true),
        Some(Ask),
        &[
            "git checkout main src/edited.py",
            "git checkout HEAD~1 -- src/edited.py",
            "git restore --source main src/edited.py",
            "git reset --hard HEAD~1",
            "git stash drop",
            "git --work-tree ../other checkout .",
            "GIT_DIR=../other/.git git checkout .",
            "git stash pop && git checkout .",
            "git reset --soft HEAD~1; git reset --hard",
            "echo > .gitignore; git clean -fd",
            "mv src/users.py probe && rm -rf probe",
            "mv ~/a src/edited.py; git reset --hard",
            "rm -rf probe/../util",
            "rm -rf probe/$name",
            "rm -rf out_?.txt",
            "rm -rf .",
            "rm -rf probe > ~/log",
            "find probe -delete",
            "ssh web rm -rf probe",
        ],
    );
    assert_decisions(
        &judge(true).preset(Preset::ReadOnly),
        Some(Deny),
        &["rm -rf probe"],
    );
}

#[test]
fn the_verdict_says_what_to_save() {
    let verdict = bash(
        &judge(false),
        "git restore -SW src/edited.py; rm -rf dist out_*",
    );
    let paths = vec![in_project("src/edited.py")];
    assert_eq!(
        verdict.discards,
        [
            Discard::Revert {
                paths,
                from: RevertFrom::Head
            },
            Discard::Delete(vec![in_project("out_1.txt"), in_project("out_2.txt")]),
        ]
    );
}

/// The decision on the last line, after the others have run.
fn after(lines: &[&str]) -> Option<junie_policy::Decision> {
    let (judge, mut folders, mut decision) = (judge(false), ShellFolders::default(), None);
    for line in lines {
        let input = json!({ "command": line });
        folders.forget_missing(|folder| all_paths().any(|path| path == folder));
        decision = judge.judge_in(&folders, "Bash", &input).decision();
        judge.follow(&mut folders, "Bash", &input);
    }
    decision
}

#[test]
fn the_shell_may_keep_its_folder() {
    assert_eq!(after(&["cd ../other", "rm -rf build"]), Some(Ask));
    assert_eq!(after(&["cd ~ && ls", "ls", "cd src", "touch a"]), Some(Ask));
    assert_eq!(after(&["cd ~/.ssh", "cat config"]), Some(Ask));
    assert_eq!(after(&["cd src", "cd src", "rm -rf util"]), Some(Ask));
    assert_eq!(after(&["cd probe", "cd probe", "rm -rf app"]), Some(Allow));
    assert_eq!(after(&["cd probe", "rm -rf probe"]), Some(Allow));
    assert_eq!(after(&["(cd /etc && ls)", "touch a"]), None);
    assert_eq!(
        after(&["cd /etc", "cd /home/pat/code/shop", "touch a"]),
        None
    );
    assert_eq!(after(&["make && cd src"; 20]), None);
}

#[test]
fn a_question_that_only_an_earlier_cd_caused_says_so() {
    let (judge, mut folders) = (judge(false), ShellFolders::default());
    judge.follow(&mut folders, "Bash", &json!({ "command": "cd /etc" }));
    let blames_cd = |line| {
        let verdict = judge.judge_in(&folders, "Bash", &json!({ "command": line }));
        verdict.ruling.unwrap().reason.contains("an earlier `cd`")
    };
    assert!(blames_cd("touch a"));
    assert!(!blames_cd("git push"));
    assert!(!blames_cd("rm -rf /home/pat/code/shop/probe"));
}

#[derive(Debug)]
struct ProjectOnly;

impl SandboxLimits for ProjectOnly {
    fn can_write(&self, path: &Path) -> bool {
        path.starts_with(PROJECT)
    }

    fn can_read(&self, path: &Path) -> bool {
        !path.starts_with("/home/pat/.ssh")
    }
}

#[test]
fn what_the_sandbox_would_block_is_denied_unasked() {
    let judge = preset(Preset::Guarded).places(places().sandbox(Arc::new(ProjectOnly)));
    let ruling = bash(&judge, "echo a > ../other/a").ruling.unwrap();
    assert_eq!((ruling.decision, ruling.source), (Deny, Source::Sandbox));
    assert!(ruling.reason.contains("--add-dir"));
    assert_decisions(
        &judge,
        Some(Deny),
        &["git -C ../other pull", "cat /home/pat/.ssh/id_rsa"],
    );
    assert_decisions(
        &judge,
        Some(Ask),
        &["rm -rf src", "cat .env", "touch $OUT", "touch ~/a"],
    );
}

#[test]
fn an_added_folder_and_the_whole_checkout_count_as_the_project() {
    let places = places()
        .also_project("/srv/data")
        .checkout("/home/pat/code");
    let judge = preset(Preset::Guarded).places(places);
    assert_decisions(
        &judge,
        None,
        &[
            "touch /srv/data/a ../a",
            "rm -rf ../target",
            "cd .. && git pull",
        ],
    );
    assert_decisions(
        &judge,
        Some(Ask),
        &[
            "rm -rf /srv/data/a",
            "rm -rf ..",
            "touch ../.git/config",
            "touch /srv/a",
        ],
    );
}
