//! Commits from a confined folder, with the real Git.

use junie_sandbox::{Profile, Repository};

use crate::scratch::Scratch;

const MAIN: &str = "git init -q main; cd main; put a sub/b; git add .; git commit -qm one; cd ..";
const COMMIT: &str = "echo $$ >> new; git add new; git commit -qm two";

fn scratch(setup: &str) -> Scratch {
    Scratch::new(&format!("{MAIN}\n{setup}"))
}

fn repository(scratch: &Scratch, folder: &str) -> Repository {
    Repository::of(&scratch.path(folder), &scratch.root)
}

async fn check_commit(scratch: &Scratch, folder: &str, denied: &[&str]) {
    let repository = repository(scratch, folder);
    if let Some(missing) = repository.folder_to_make() {
        std::fs::create_dir_all(missing).unwrap();
    }
    let profile = Profile::new().write([scratch.path(folder)]);
    let profile = profile.write(repository.writable());
    let commit = format!("cd '{folder}'; {COMMIT}; git switch -qc b$$; {COMMIT}");
    scratch.check(&profile, &[&commit], denied).await;
}

#[tokio::test]
async fn a_worktree_commits_and_its_main_checkout_stays_closed() {
    let scratch = scratch(
        "cd main; git pack-refs --all; git worktree add -qb mine '../my tree'; git worktree add -q ../other",
    );
    let denied = [
        "echo x > main/a",
        "echo x > main/.git/HEAD",
        "echo x > main/.git/index",
        "echo x >> main/.git/config",
        "echo x > main/.git/hooks/pre-commit",
        "echo x > main/.git/worktrees/other/HEAD",
    ];
    check_commit(&scratch, "my tree", &denied).await;
    check_commit(&scratch, "my tree/sub", &["echo x > 'my tree/a'"]).await;
}

#[tokio::test]
async fn a_worktree_of_a_bare_repository_commits() {
    let scratch = scratch(
        "git clone -q --bare main bare; git -C bare worktree add -q ../tree; rm -rf bare/logs",
    );
    check_commit(&scratch, "tree", &["echo x >> bare/config"]).await;
}

#[tokio::test]
async fn a_subfolder_commits_and_the_rest_stays_closed() {
    let scratch = scratch("mkdir main/untracked");
    assert_eq!(repository(&scratch, "main"), Repository::NoneOutside);
    check_commit(&scratch, "main/untracked", &["echo x > main/a"]).await;
    scratch.sh("git -C main worktree add -q ../tree");
    check_commit(&scratch, "main/sub", &["echo x > main/a"]).await;
}

#[tokio::test]
async fn a_submodule_commits_and_its_parent_stays_closed() {
    let scratch = scratch(
        "git clone -q main lib; cd main; git -c protocol.file.allow=always submodule -q add ../lib lib",
    );
    check_commit(&scratch, "main/lib", &["echo x >> main/.git/config"]).await;
    scratch.sh("rm main/lib/.git");
    assert!(repository(&scratch, "main/lib").writable().is_empty());
}

#[test]
fn a_forged_or_removed_link_opens_nothing() {
    let scratch = scratch(
        "git clone -q main victim; git -C victim worktree add -q ../theirs
        git -C main worktree add -q tree; cp main/tree/.git honest",
    );
    let forgeries = [
        "echo gitdir: $HOME/victim/.git > .git",
        "echo gitdir: $HOME/victim/.git/worktrees/theirs > .git",
        "echo gitdir: $HOME > .git",
        "ln -s $HOME/victim/.git .git",
        "ln -s $HOME/theirs/.git .git",
        "mkdir -p worktrees/x objects; put HEAD; echo $PWD/.git > worktrees/x/gitdir
        echo $HOME/victim/.git > worktrees/x/commondir; echo gitdir: worktrees/x > .git",
        "mkfifo .git",
        "true",
    ];
    for forgery in forgeries {
        scratch.sh(&format!("cd main/tree; rm -f .git; {forgery}"));
        let found = repository(&scratch, "main/tree");
        assert!(matches!(found, Repository::Unconfirmed { .. }), "{forgery}");
        assert!(found.writable().is_empty() && found.readable().is_none());
    }

    scratch.sh(
        "cp honest main/tree/.git; echo $HOME/victim/.git > main/.git/worktrees/tree/commondir",
    );
    let found = repository(&scratch, "main/tree");
    assert_eq!(found.readable(), Some(&*scratch.path("main/.git")));
}

#[test]
fn a_repository_of_the_whole_home_is_not_the_folders_own() {
    let scratch = Scratch::new("git init -q; mkdir project");
    assert_eq!(repository(&scratch, "project"), Repository::NoneOutside);
}
