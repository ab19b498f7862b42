use junie_undo::Turns;

use crate::world::{Scratch, World};

#[test]
fn a_diff_gives_each_files_patch_and_line_counts() {
    let world = World::new("echo old > a");
    let diff = world.turn("printf 'one\\ntwo\\n' > a").diff;
    let patch = String::from_utf8(diff.patch(&diff.files[0]).unwrap()).unwrap();
    assert!(patch.ends_with("-old\n+one\n+two\n"), "{patch}");
    let counts = diff.line_counts(&diff.files[0]).unwrap();
    assert_eq!((counts.added, counts.removed), (2, 1));
}

#[test]
fn the_diff_of_all_turns_leaves_out_one_that_ran_elsewhere() {
    let (world, elsewhere) = (World::new(""), Scratch::new());
    let mut turn = world.next_turn();
    turn.project = elsewhere.path().to_owned();
    let recording = world.open("main", turn);
    elsewhere.sh("touch there");
    recording.close().unwrap();
    drop(recording);
    world.turn("touch here");

    let diff = world.session().diff(Turns::All).unwrap();
    assert_eq!(diff.files.len(), 1);
    assert!(diff.notes[0].starts_with("Turn 1 is left out"));
}
