use junie_undo::Obstacle;

use crate::world::{COMMIT_ALL, KEY, Scratch, World, force, listed};

const FORMATS: [&str; 3] = ["", "--object-format=sha256", "--ref-format=reftable"];

/// `None` if this Git is too old for the format.
fn repository(format: &str) -> Option<World> {
    let world = World::new(&format!("git init -qb main {format} || true"));
    world.project.has(".git").then(|| {
        world
            .project
            .sh("echo 1 > a; git add a; git commit -qm first; git pack-refs --all");
        world
    })
}

#[test]
fn undo_leaves_git_alone_and_says_how_to_move_head_back() {
    for world in FORMATS.into_iter().filter_map(repository) {
        let start = world.project.sh("echo unsaved > mine; git rev-parse HEAD");
        world.turn("echo 2 | tee a mine; git add -A; git commit -qm second");
        let git_files = || {
            world
                .project
                .sh("find .git -type f -exec cksum {} + | sort")
        };
        let before = git_files();
        let undone = world.undo();
        assert_eq!(git_files(), before);

        let (_, command) = undone.notes[0].split_once("run: ").unwrap();
        assert_eq!(command, format!("git reset --mixed {start:.12}"));
        assert_eq!(
            world
                .project
                .sh(&format!("{command} -q; git status -s; cat mine")),
            "?? mine\nunsaved\n"
        );
    }
}

#[test]
fn another_branch_or_an_open_merge_refuses_the_undo() {
    let switched = |to: &str| Obstacle::BranchSwitched {
        from: "the branch `main`".to_owned(),
        to: to.to_owned(),
    };
    for world in FORMATS.into_iter().filter_map(repository) {
        world.turn("touch new");
        world.project.sh("git switch -q --detach");
        assert_eq!(world.refusal(), [switched("a detached HEAD")]);
        world
            .project
            .sh("git switch -qc side; git commit -q --allow-empty -m side; git switch -q main");
        world.project.sh("git merge -q --no-ff --no-commit side");
        assert_eq!(world.refusal(), [Obstacle::GitBusy("merge")]);

        world.project.sh("git merge --abort");
        world.turn("git switch -q side; touch newer");
        assert_eq!(world.refusal(), [switched("the branch `side`")]);
        assert_eq!(
            listed(&world.session().undo(force()).unwrap()),
            ["deleted newer"]
        );
    }
}

#[test]
fn a_key_in_a_new_commit_is_found_wherever_head_ends() {
    let world = World::new(&format!(
        "echo {KEY} > old; {COMMIT_ALL}; git config core.fsmonitor 'touch ran; false'"
    ));
    let git = "git -c core.fsmonitor=";
    assert_eq!(
        world
            .turn(&format!("echo more >> old; {git} commit -qam more"))
            .secrets_in,
        [""; 0]
    );
    let outcome = world.turn(&format!(
        "{git} switch -qc side; echo {KEY} > new; {git} add new; {git} commit -qm one
         {git} rm -q new; {git} commit -qm 'drop {KEY}'; {git} switch -q main"
    ));
    let ids = world.project.sh("git log -2 --format=%H side");
    let ids: Vec<&str> = ids.lines().collect();
    let expected = [
        format!("the message of commit {:.12}", ids[0]),
        format!("new in commit {:.12}", ids[1]),
    ];
    assert_eq!(outcome.secrets_in, expected);
    assert_eq!(
        world.turn(&format!("{git} switch -q side")).secrets_in,
        [""; 0]
    );
    assert!(!world.project.has("ran"));
}

#[test]
fn hooks_and_settings_that_run_programs_are_reported_and_only_they_are_reverted() {
    let world = World::new(&format!(
        "touch a; {COMMIT_ALL}; echo mine > .git/hooks/pre-push; git config core.editor vi; git config gpg.program 'g#\"'"
    ));
    let outcome = world.turn(&format!(
        "echo x | tee .git/hooks/pre-commit .git/hooks/pre-push; git config core.editor evil; git config --unset gpg.program
         git config user.name Kept; git config alias.st status; git config alias.x '!echo {KEY}'; git config filter.A.clean evil"
    ));
    let settings = ["alias.x", "core.editor", "filter.A.clean", "gpg.program"]
        .map(|key| format!("{key} in .git/config"));
    assert_eq!(
        outcome.git_programs[..2],
        [".git/hooks/pre-commit", ".git/hooks/pre-push"]
    );
    assert_eq!(outcome.git_programs[2..], settings);

    world.undo();
    let listed = || {
        world
            .project
            .sh("git config --local --get-regexp '^(core.ed|user|alias|filter|gpg)'")
    };
    assert_eq!(
        listed(),
        "core.editor vi\nuser.name Kept\nalias.st status\ngpg.program g#\"\n"
    );
    assert!(
        !world.project.has(".git/hooks/pre-commit")
            && !world.project.read(".git/config").contains("filter")
    );
    assert_eq!(world.project.read(".git/hooks/pre-push"), "mine\n");

    assert_eq!(world.redo().left_alone[0].path, settings[0]);
    assert_eq!(
        listed(),
        "core.editor evil\nuser.name Kept\nalias.st status\nfilter.A.clean evil\n"
    );
    assert!(!world.state.holds(KEY));
}

#[test]
fn the_hooks_of_nested_and_new_repositories_count_but_not_those_of_one_elsewhere() {
    let elsewhere = Scratch::new();
    elsewhere.sh("git init -q; echo theirs > .git/hooks/pre-commit");
    let world = World::new(&format!(
        "touch a; {COMMIT_ALL}; git init -q nested; git init -q gone; touch gone/a"
    ));
    let outcome = world.turn(&format!(
        "git init -q plain; git init -q new; touch nested/.git/hooks/pre-commit new/.git/hooks/pre-commit
         git worktree add -q linked; mkdir pointer; echo 'gitdir: {}/.git' > pointer/.git; rm -rf gone",
        elsewhere.path().display()
    ));
    assert_eq!(
        outcome.git_programs,
        ["nested/.git/hooks/pre-commit", "new/.git/hooks/pre-commit"]
    );
    assert!(world.undo().notes[0].contains("gone/.git"));
    assert!(
        elsewhere.has(".git/hooks/pre-commit") && !world.project.has("new/.git/hooks/pre-commit")
    );
}

#[test]
fn a_dot_git_that_points_elsewhere_is_reported() {
    let world = World::new(&format!(
        "touch a; {COMMIT_ALL}; git worktree add -q linked; git init -q nested"
    ));
    let outcome = world.turn("echo 'gitdir: ../.git' > linked/.git; mv nested/.git nested/other; ln -s other nested/.git");
    assert_eq!(outcome.git_programs, ["linked/.git", "nested/.git"]);
    assert!(outcome.programs_message().unwrap().contains("linked/.git"));
    world.undo();
    assert_eq!(
        world.project.sh("git -C linked branch --show-current"),
        "linked\n"
    );
}

#[test]
fn a_setting_on_its_sections_line_is_reverted_without_the_section() {
    let world = World::new(&format!("touch a; {COMMIT_ALL}"));
    world.turn(r"printf '[alias] x = !evil\n\tst = status\n' >> .git/config");
    world.undo();
    let aliases = world.project.sh("git config --local --get-regexp ^alias");
    assert_eq!(aliases, "alias.st status\n");
}
