use std::fs;

use junie_snapshot::{Change, Digest, Finding, Step};

use crate::world::{Scratch, World, left_alone, paths};

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let world = World::new("echo one > a; touch -t 202001010000 a");
    let changes = world.changes("echo two > a; touch -t 202001010000 a");
    assert_eq!(paths(&changes), ["a"]);
}

#[test]
fn no_link_is_followed() {
    let outside = Scratch::new();
    outside.sh("echo theirs | tee a b hard; chmod 600 a");
    let listing = outside.listing();
    let world = World::new("mkdir dir; echo mine | tee dir/a file hard");
    let original = world.project.listing();
    let changes = world.changes(&format!(
        "rm -r dir file hard; ln -s {0} dir; ln -s {0}/b file; ln {0}/hard hard",
        outside.path().display()
    ));
    world.take_back(&changes);
    assert_eq!(world.project.listing(), original);
    assert_eq!(outside.listing(), listing);

    let changes = world.changes("echo new | tee dir/a dir/b");
    world.project.sh(&format!(
        "rm -r dir; ln -s {} dir",
        outside.path().display()
    ));
    assert_eq!(
        left_alone(&world.take_back(&changes)),
        ["dir/a: FileInTheWay"]
    );
    assert_eq!(outside.listing(), listing);
}

#[test]
fn a_later_edit_is_found_and_saved() {
    let world = World::new("echo 1 | tee edited same undone");
    let changes = world.changes("echo 2 | tee edited same undone");
    world.project.sh("echo 3 > edited; echo 1 > undone");
    let restore = world.take_back(&changes);
    let findings: Vec<_> = restore.steps.iter().map(|step| step.finding).collect();
    assert_eq!(
        findings,
        [
            Finding::ChangedSince,
            Finding::AsExpected,
            Finding::AlreadyRestored
        ]
    );
    assert_eq!(fs::read(world.copies().join("edited")).unwrap(), b"3\n");
}

#[test]
fn an_edit_between_the_stages_stops_the_restore() {
    let world = World::new("echo 1 > a");
    let changes = world.changes("echo 2 | tee a new");
    for file in ["new", "a"] {
        let mut restore = world.tree.plan_restore(&changes).unwrap();
        world
            .tree
            .save_replaced(&mut restore, &world.state.path().join(file))
            .unwrap();
        world.project.sh(&format!("echo typed > {file}"));
        assert!(
            world
                .tree
                .save_replaced(&mut restore.clone(), &world.copies())
                .is_err()
        );
        assert!(world.tree.restore(&restore).is_err());
        assert_eq!(world.project.read(file), "typed\n");
    }
}

#[test]
fn a_large_file_is_listed_and_never_lost() {
    let mut world = World::new("seq 100 | tee edited moved untouched; echo small > grown");
    world.tree.limits.file_bytes = 50;
    let changes = world.changes("echo x >> edited; mv moved there; seq 200 | tee added grown");
    assert_eq!(
        paths(&changes),
        ["added", "edited", "grown", "moved", "there"]
    );
    let changed = world.project.listing();

    let restore = world.take_back(&changes);
    let expected = [
        "added: TooLarge",
        "edited: TooLarge",
        "moved: TooLarge",
        "there: TooLarge",
    ];
    assert_eq!(left_alone(&restore), expected);
    assert_eq!(world.project.read("grown"), "small\n");

    let restored: Vec<Change> = restore.steps.iter().map(Step::as_change).collect();
    world.take_back(&restored);
    assert_eq!(world.project.listing(), changed);
}

#[test]
fn a_damaged_copy_is_not_restored() {
    let world = World::new("echo one > a");
    let changes = world.changes("echo two > a");
    world.state.sh(&format!(
        "echo eno > $(find . -name {})",
        Digest::of("one\n")
    ));
    assert_eq!(left_alone(&world.take_back(&changes)), ["a: CopyLost"]);
    assert_eq!(world.project.read("a"), "two\n");
}

#[test]
fn read_only_folders_pipes_and_the_litter_of_a_killed_restore_are_no_obstacle() {
    let world =
        World::new("mkdir locked dir; echo 1 | tee locked/a pipe was-file; chmod 555 locked");
    let original = world.project.listing();
    let changes = world.changes(
        "echo 2 > locked/a; mkdir new; touch new/a; chmod 555 new; rm -r pipe dir; mkfifo pipe dir",
    );
    world.project.sh("touch .snapshot-restore.tmp");
    world.take_back(&changes);
    assert_eq!(world.project.listing(), original);
    world.project.sh("chmod 755 locked");
}

#[test]
fn a_content_that_was_left_short_is_stored_again() {
    let world = World::new("echo one > a");
    world.around(|| {});
    world
        .state
        .sh(&format!(": > $(find . -name {})", Digest::of("one\n")));
    world.take_back(&world.changes("rm a"));
    assert_eq!(world.project.read("a"), "one\n");
}
