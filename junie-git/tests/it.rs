//! Checkouts that the real Git made, and forgeries of them.
#![cfg(unix)]
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use junie_git::{Checkout, Repository};
use proptest::prelude::*;

struct Scratch(tempfile::TempDir);

impl Scratch {
    /// It has the checkout `main`, with the tracked folder `sub`.
    fn new(setup: &str) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.sh(
            "git init -q main; cd main; mkdir sub; echo > sub/a; git add .
            git -c user.name=t -c user.email=t@example.invalid commit -qm one",
        );
        scratch.sh(setup);
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn sh(&self, script: &str) -> String {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-ec", script]).current_dir(&self.0).env_clear();
        shell.env("PATH", std::env::var_os("PATH").unwrap());
        let output = shell.env("HOME", self.0.path()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn repository(&self, folder: &str) -> Repository {
        Repository::of(&self.path(folder), self.0.path())
    }
}

#[test]
fn every_layout_is_read_as_git_reads_it() {
    let scratch = Scratch::new(
        "git clone -q --bare main bare; git -C bare worktree add -q ../of-bare; git clone -q main lib
        cd main; git worktree add -qb mine '../my tree'; git -c protocol.file.allow=always submodule -q add ../lib lib",
    );
    for folder in ["main", "main/sub", "my tree/sub", "of-bare", "main/lib/sub"] {
        let answer = scratch.sh(&format!(
            "git -C '{folder}' rev-parse --path-format=absolute --show-toplevel --git-dir --git-common-dir"
        ));
        let found = Checkout::around(&scratch.path(folder)).unwrap();
        let paths = [&found.top, &found.git_dir, &found.common_dir];
        assert_eq!(
            Vec::from_iter(answer.lines()),
            paths.map(|path| path.to_str().unwrap())
        );
        assert_eq!(scratch.repository(folder), Repository::Confirmed(found));
    }
    let main_top = |folder| {
        let checkout = Checkout::around(&scratch.path(folder)).unwrap();
        checkout.main_top().map(PathBuf::from)
    };
    assert_eq!(main_top("my tree"), Some(scratch.path("main")));
    assert_eq!(main_top("of-bare"), None);
}

#[test]
fn a_forged_or_removed_link_is_not_confirmed() {
    let scratch = Scratch::new(
        "git clone -q main victim; git -C victim worktree add -q ../theirs
        git -C main worktree add -q tree; cp main/tree/.git honest",
    );
    let forgeries = [
        "echo gitdir: $HOME/victim/.git > .git",
        "echo gitdir: $HOME/victim/.git/worktrees/theirs > .git",
        "echo gitdir: $HOME > .git",
        "ln -s $HOME/victim/.git .git",
        "ln -s $HOME/theirs/.git .git",
        "mkdir -p worktrees/x objects; touch HEAD worktrees/x/HEAD; echo $PWD/.git > worktrees/x/gitdir
        echo $HOME/victim/.git > worktrees/x/commondir; echo gitdir: worktrees/x > .git",
        "mkfifo .git",
        "true",
    ];
    for forgery in forgeries {
        scratch.sh(&format!("cd main/tree; rm -f .git; {forgery}"));
        let found = scratch.repository("main/tree");
        assert!(matches!(found, Repository::Unconfirmed { .. }), "{forgery}");
    }

    scratch.sh(
        "cp honest main/tree/.git; echo $HOME/victim/.git > main/.git/worktrees/tree/commondir",
    );
    let found = scratch.repository("main/tree");
    assert_eq!(
        found.checkout().unwrap().common_dir,
        scratch.path("main/.git")
    );
}

#[test]
fn core_worktree_does_not_move_the_top() {
    let scratch = Scratch::new("git -C main config core.worktree $PWD");
    let found = scratch.repository("main/sub");
    assert_eq!(found.checkout().unwrap().top, scratch.path("main"));
}

#[test]
fn a_repository_of_the_whole_home_is_not_the_folders_own() {
    let scratch = Scratch::new("git init -q; mkdir project");
    assert_eq!(scratch.repository("project"), Repository::None);
}

#[test]
fn nothing_that_a_folder_holds_confirms_a_repository_outside_it() {
    let scratch =
        Scratch::new("git -C main worktree add -q ../tree; mkdir -p mine/x; touch mine/x/HEAD");
    let mine = scratch.path("mine");
    let path = || r"(\.\./|x/|main/|tree/|mine/|\.git/|worktrees/tree/){0,5}";
    proptest!(junie_fixtures::seeded(), |(pointer in path(), common in path(), back in path())| {
        fs::write(mine.join(".git"), format!("gitdir: {pointer}\n")).unwrap();
        fs::write(mine.join("x/commondir"), common).unwrap();
        fs::write(mine.join("x/gitdir"), back).unwrap();
        if let Some(found) = scratch.repository("mine").checkout() {
            prop_assert!(found.git_dir.starts_with(&mine) && found.common_dir.starts_with(&mine));
        }
    });
}
