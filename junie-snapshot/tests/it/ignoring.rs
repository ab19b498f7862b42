use std::fs;

use junie_snapshot::git::User;
use junie_snapshot::{Error, TreePath};
use proptest::prelude::*;

use crate::world::{Scratch, World, left_alone, paths};

#[test]
fn what_git_ignores_is_left_out_unless_it_is_tracked() {
    for index in ["--index-version 2", "--index-version 4", "--split-index"] {
        let world = World::new(&format!(
            "git init -q; mkdir -p build/deep; printf '\\357\\273\\277*.log\\r\\nbuild/\\r\\n' > .gitignore
             echo plain > .ignore; echo local > .git/info/exclude
             touch plain local a.log kept.log later.log build/out build/deep/kept build/deep/out
             git add -f kept.log build/deep/kept; git update-index {index}; git add -fN later.log"
        ));
        let expected = [
            ".gitignore",
            ".ignore",
            "build/deep/kept",
            "kept.log",
            "later.log",
            "plain",
        ];
        assert_eq!(world.recorded_files(), expected, "{index}");
    }
}

#[test]
fn a_tracked_file_that_was_missing_is_seen_when_it_returns() {
    let world = World::new(
        "git init -q --object-format=sha256; echo out/ > .gitignore; mkdir out; touch out/a; git add -f out; rm -r out",
    );
    let changes = world.changes("mkdir out; touch out/a out/b");
    assert_eq!(paths(&changes), ["out", "out/a"]);
}

#[test]
fn the_users_own_rules_count_through_includes() {
    let mut world = World::new("git init -q; touch a b c");
    let home = Scratch::new();
    world.tree.user = User::from_variables(|name| match name {
        "HOME" | "GIT_CONFIG_NOSYSTEM" => Some(home.path().into()),
        _ => None,
    });
    home.sh(
        "mkdir -p .config/git; echo a > .config/git/ignore; echo b > b-rules; echo c > c-rules",
    );
    assert_eq!(world.recorded_files(), ["b", "c"]);

    home.sh(&format!(
        "git config -f work core.excludesFile '~/b-rules'; git config -f other core.excludesFile '~/c-rules'
         git config -f .gitconfig 'includeIf.gitdir:{}/.path' work
         git config -f .gitconfig includeIf.gitdir:elsewhere/.path other",
        world.root().display()
    ));
    assert_eq!(world.recorded_files(), ["a", "c"]);
}

#[test]
fn the_rules_from_before_decide() {
    let world =
        World::new("git init -q; echo .env > .gitignore; echo secret > .env; echo old > code");
    let changes = world.changes(
        "echo code > .gitignore; echo new > code; git add .env; mkdir hid; echo '*' > hid/.gitignore; touch hid/x",
    );
    assert_eq!(
        paths(&changes),
        [".gitignore", "code", "hid", "hid/.gitignore", "hid/x"]
    );

    world.take_back(&changes);
    assert_eq!(world.project.read(".env"), "secret\n");
    assert_eq!(world.project.read("code"), "old\n");
}

#[test]
fn an_ignored_file_is_never_deleted() {
    let world = World::new(
        "printf '*.pyc\\n.env\\n' > .gitignore; echo secret > .env; echo old > was-file",
    );
    let changes = world.changes(
        "mkdir new; touch new/a.py new/a.pyc; rm was-file; mkdir was-file; touch was-file/b.pyc; mv .env moved",
    );
    let restore = world.take_back(&changes);
    assert_eq!(
        left_alone(&restore),
        ["moved: OnlyCopy", "was-file: FolderInTheWay"]
    );
    assert!(world.project.has("new/a.pyc") && world.project.has("was-file/b.pyc"));
    assert!(!world.project.has("new/a.py"));
    assert_eq!(world.project.read("moved"), "secret\n");
}

#[test]
fn nested_repositories_and_submodules_go_by_their_own_rules() {
    let library = Scratch::new();
    library.sh(
        "git init -q; echo '*.tmp' > .gitignore; echo one > a.log; git add .; git commit -qm one",
    );
    let world = World::new(&format!(
        "git init -q; echo '*.log' > .gitignore; git clone -q {0} nested; touch nested/x.tmp
         git -c protocol.file.allow=always submodule -q add {0} sub; touch sub/x.tmp",
        library.path().display()
    ));
    let changes = world.changes("echo two | tee nested/a.log nested/x.tmp; rm -r sub");
    assert_eq!(
        paths(&changes),
        [
            "nested/a.log",
            "sub",
            "sub/.git",
            "sub/.gitignore",
            "sub/a.log"
        ]
    );

    world.take_back(&changes);
    assert_eq!(
        world
            .project
            .sh("git -C sub status -s; git -C nested status -s; git -C sub log --format=%s"),
        "one\n"
    );
}

#[test]
fn a_snapshot_runs_nothing_and_writes_nothing_in_the_repository() {
    let world = World::new(
        "git init -q; echo '* filter=x' > .gitattributes; echo a > a; git add .
         git config core.fsmonitor 'touch ran'; git config filter.x.clean 'touch ran'",
    );
    let listing = world.project.listing();
    world.around(|| {});
    assert_eq!(world.project.listing(), listing);
}

#[test]
fn a_folder_can_be_ignored_by_any_folder_above_it() {
    let project = Scratch::new();
    project.sh("git init -q; mkdir -p a/tmp/b a/src; echo /tmp > a/.gitignore");
    let ignores =
        |path| User::default().ignores_folder(project.path(), &TreePath::new(path).unwrap());
    assert_eq!(
        ["a/tmp/b", "a/tmp", "a/src", "a", ""].map(ignores),
        [true, true, false, false, false]
    );
}

#[test]
fn a_tree_past_a_limit_is_refused_before_anything_is_stored() {
    let mut world = World::new("echo 12345 | tee a b c");
    world.tree.limits.files = 2;
    assert!(matches!(
        world.tree.snapshot(None),
        Err(Error::TooManyFiles { .. })
    ));
    (world.tree.limits.files, world.tree.limits.total_bytes) = (3, 17);
    assert!(matches!(
        world.tree.snapshot(None),
        Err(Error::TooManyBytes { .. })
    ));
    assert!(world.tree.store.sizes().is_empty());

    world.tree.limits.total_bytes = 18;
    world.tree.snapshot(None).unwrap();
    assert_eq!(Vec::from_iter(world.tree.store.sizes().into_values()), [6]);
}

#[test]
fn random_rules_ignore_what_git_says_they_do() {
    let world = World::new(
        "git init -q; for d in . a a/b a/b/a b ab; do mkdir -p $d; (cd $d; touch x ax x.a B1 '{a,b}' 'x ' '#' '!x' ']' -- -); done",
    );
    let piece = prop::sample::select(
        &[
            "a",
            "b",
            "x",
            "/",
            "/",
            "*",
            "*",
            "/**/",
            "?",
            ".a",
            "[a-b]",
            "[!a]",
            "[]-]",
            "[[:upper:]]1",
            "{a,b}",
            " ",
            "\\ ",
            "\\#",
            "\\!",
            "[",
            "#",
        ][..],
    );
    let start = prop::sample::select(&["", "", "!", "**/", "/"][..]);
    let end = prop::sample::select(&["", "", "", "/**"][..]);
    let line = (start, prop::collection::vec(piece, 1..4), end)
        .prop_map(|(start, pieces, end)| format!("{start}{}{end}\n", pieces.concat()))
        // Git treats stars that follow plain text as `**`, against its own manual.
        .prop_filter("stars in a name", |line| {
            !line.replace("/**/", "/").contains("**/") || line.starts_with("**/")
        });
    let rules = || prop::collection::vec(line.clone(), 0..4).prop_map(|lines| lines.concat());
    proptest!(junie_fixtures::seeded(), |(top in rules(), inner in rules())| {
        fs::write(world.root().join(".gitignore"), top).unwrap();
        fs::write(world.root().join("a/.gitignore"), inner).unwrap();
        let listed = world.project.sh("git ls-files --others --exclude-standard");
        prop_assert_eq!(world.recorded_files(), Vec::from_iter(listed.lines()));
    });
}
