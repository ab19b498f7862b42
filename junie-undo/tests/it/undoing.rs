use std::fs;

use junie_undo::{Access, Error, Obstacle, Options, Turns};

use crate::world::{COMMIT_ALL, KEY, Scratch, World, force, listed};

fn paths(world: &World, turns: Turns) -> Vec<String> {
    let diff = world.session().diff(turns).unwrap();
    diff.files.iter().map(|it| it.path.to_string()).collect()
}

#[test]
fn undo_lists_each_file_and_passes_over_a_turn_that_changed_none() {
    let world = World::new("echo 1 | tee a gone");
    world.turn("echo 2 > a; rm gone; mkdir -p new/empty; touch new/b");
    world.turn("mkdir later");
    let undone = world.undo();
    assert_eq!(undone.turn, 1);
    assert_eq!(
        listed(&undone),
        [
            "restored a",
            "recreated gone",
            "deleted new/b",
            "deleted new/empty/"
        ]
    );
    insta::assert_snapshot!(world.session().news().unwrap(), @r#"The user undid your turn 1. These files were restored to how they were before it: "a", "gone", "new/b" (deleted), "new/empty/" (deleted)."#);
    world.session().forget_news();
    assert_eq!(world.session().news(), None);
}

#[test]
fn a_diff_covers_one_turn_or_all_that_are_in_place() {
    let world = World::new("echo 1 > a");
    assert!(matches!(
        world.session().diff(Turns::Last),
        Err(Error::NoTurns)
    ));
    world.turn("echo 2 > a; touch brief");
    world.project.sh("touch users");
    world.turn("rm brief; touch b");
    world.turn("touch undone");
    world.undo();
    assert_eq!(paths(&world, Turns::Last), ["undone"]);
    assert_eq!(paths(&world, Turns::Number(1)), ["a", "brief"]);
    assert_eq!(paths(&world, Turns::All), ["a", "b"]);
    assert!(matches!(
        world.session().diff(Turns::Number(4)),
        Err(Error::NotRecorded { turn: 4, .. })
    ));
}

#[test]
fn a_later_edit_refuses_the_undo_and_survives_a_forced_one() {
    let world = World::new("echo 1 | tee a b");
    world.turn("echo 2 | tee a b");
    world.project.sh("echo mine > a");
    assert_eq!(
        world.refusal(),
        [Obstacle::ChangedSince(vec!["a".to_owned()])]
    );

    let saved = world.session().undo(force()).unwrap().saved_in.unwrap();
    assert_eq!(world.project.sh("cat a b"), "1\n1\n");
    world.turn("echo 3 > b");
    assert!(matches!(
        world.session().redo(Options::default()),
        Err(Error::Refused { .. })
    ));
    let saved_by_redo = world.session().redo(force()).unwrap().saved_in.unwrap();
    assert_eq!(world.project.sh("cat a b"), "mine\n2\n");
    assert_eq!(fs::read(saved.join("a")).unwrap(), b"mine\n");
    assert_eq!(fs::read(saved_by_redo.join("b")).unwrap(), b"3\n");
}

#[test]
fn a_running_turn_refuses_even_a_forced_undo_and_an_overlap_needs_force() {
    let world = World::new("mkdir inner");
    let ours = world.begin();
    let mut turn = world.next_turn();
    turn.project.push("inner");
    let theirs = world.open("other", turn);
    world.project.sh("touch inner/a");
    ours.close().unwrap();
    drop(ours);
    assert!(
        matches!(world.session().undo(force()), Err(Error::TurnRunning { session }) if session == "other")
    );

    theirs.close().unwrap();
    drop(theirs);
    assert_eq!(
        world.refusal(),
        [Obstacle::Overlapped(vec!["other".to_owned()])]
    );
    let other = world.archive.session("other").undo(Options::default());
    assert!(matches!(other, Err(Error::Refused { .. })));
}

#[test]
fn a_turn_that_cannot_write_overlaps_nothing() {
    let world = World::new("");
    let mut turn = world.next_turn();
    turn.access = Access::ReadOnly;
    let reader = world.open("other", turn);
    world.turn("touch a");
    assert!(matches!(
        world.session().undo(force()),
        Err(Error::TurnRunning { .. })
    ));
    drop(reader);
    assert_eq!(listed(&world.undo()), ["deleted a"]);
}

#[test]
fn a_killed_turn_is_undone_once_it_is_closed_or_by_force() {
    let world = World::new("echo 1 > a");
    drop(world.begin());
    world.project.sh("echo 2 > a");
    assert_eq!(world.refusal(), [Obstacle::NoClosingSnapshot]);
    assert_eq!(
        listed(&world.session().undo(force()).unwrap()),
        ["restored a"]
    );

    drop(world.begin());
    world.project.sh("echo 3 > a");
    world.session().close_killed_turn(2).unwrap();
    assert_eq!(listed(&world.undo()), ["restored a"]);
    assert_eq!(world.project.read("a"), "1\n");
}

#[test]
fn an_undo_that_was_cut_short_can_be_finished_or_reversed() {
    for finishes in [true, false] {
        let world = World::new("mkdir dir; echo 1 | tee a b dir/c");
        let original = world.project.listing();
        world.turn("rm -r dir; echo 2 | tee a b dir");
        let changed = world.project.listing();
        world.undo();
        // As if it had been killed after its first two steps.
        world.state.sh(r#"f=$(echo sessions/*/1.json); sed 's/"isFinished":true/"isFinished":false/' $f > new; mv new $f"#);
        world.project.sh("rm -r dir; echo 2 > b");

        if finishes {
            assert_eq!(listed(&world.undo()), ["restored b", "recreated dir/c"]);
            assert_eq!(world.project.listing(), original);
        }
        world.redo();
        assert_eq!(world.project.listing(), changed);
    }
}

#[test]
fn undo_does_not_pass_over_a_turn_that_was_not_recorded() {
    let mut world = World::new("");
    world.turn("touch a b");
    world.archive.limits.files = 1;
    let recording = world.session().begin(world.next_turn()).unwrap();
    assert_eq!(
        recording.open().unwrap_err().code(),
        junie_codes::SNAPSHOT_SKIPPED
    );
    assert!(recording.close().unwrap().is_none());
    drop(recording);
    let reason = "the checkout was too large".to_owned();
    assert_eq!(
        world.refusal(),
        [Obstacle::LaterTurnUnrecorded { turn: 2, reason }]
    );
}

#[test]
fn the_whole_checkout_is_covered_and_added_folders_are_named() {
    let world = World::new(&format!(
        "mkdir app tmp; echo tmp > .gitignore; touch app/a; {COMMIT_ALL}"
    ));
    for (project, expected) in [
        ("app", &["deleted app-a", "deleted ../top-app"][..]),
        ("tmp", &["deleted tmp-a"]),
    ] {
        let mut turn = world.next_turn();
        turn.project.push(project);
        turn.added_folders.push("/elsewhere".into());
        let recording = world.open("main", turn);
        world
            .project
            .sh(&format!("touch {project}/{project}-a top-{project}"));
        recording.close().unwrap();
        drop(recording);
        let undone = world.undo();
        assert_eq!(listed(&undone), expected);
        assert_eq!(
            undone.notes,
            ["The turn could also write to /elsewhere. Undo does not cover added folders."]
        );
    }
}

#[test]
fn a_key_is_undone_and_never_redone() {
    let world = World::new(&format!("echo plain > a; echo {KEY} > had-it"));
    let outcome = world.turn(&format!("echo {KEY} >> a; echo more >> had-it"));
    assert_eq!(outcome.secrets_in, ["a"]);
    let undone = world.undo();
    assert_eq!(undone.left_alone[0].path, "had-it");
    assert!(world.redo().notes[0].ends_with("[REDACTED] takes its place in a."));
    assert_eq!(world.project.read("a"), "plain\n[REDACTED]\n");
    world.undo();
    assert_eq!(world.project.read("a"), "plain\n");
    assert!(!world.state.holds(KEY));
}

#[test]
fn a_turn_in_another_checkout_is_no_obstacle() {
    let (world, elsewhere) = (World::new(""), Scratch::new());
    let mut turn = world.next_turn();
    turn.project = elsewhere.path().to_owned();
    let _other = world.open("other", turn);
    world.turn("touch a");
    assert_eq!(listed(&world.undo()), ["deleted a"]);
}

#[test]
fn a_refusal_names_each_obstacle_and_the_way_on() {
    let obstacles = [
        Obstacle::ChangedSince(vec!["a".to_owned()]),
        Obstacle::NoClosingSnapshot,
    ];
    let message = Obstacle::explain(&obstacles);
    assert!(obstacles.iter().all(|it| message.contains(&it.to_string())));
    assert!(message.contains("`--force`"), "{message}");
}
