use junie_undo::{Error, Turns};

use crate::world::World;

fn stored_bytes(world: &World) -> usize {
    world
        .state
        .listing()
        .values()
        .map(|(_, content)| content.len())
        .sum()
}

fn big_turn(world: &World, number: u32) {
    world.turn(&format!(
        "{{ echo {number}; head -c 100000 /dev/zero; }} > big"
    ));
}

#[test]
fn the_cap_drops_the_oldest_turns_but_never_what_an_undo_replaced() {
    let mut world = World::new("");
    world.archive.cap = 450_000;
    world.turn("echo 'typed during the turn' > notes");
    world.undo();
    (2..=9).for_each(|number| big_turn(&world, number));
    assert!(stored_bytes(&world) <= 450_000);
    assert!(matches!(
        world.session().diff(Turns::Number(2)),
        Err(Error::NotRecorded { .. })
    ));

    assert_eq!(world.redo().turn, 1);
    assert_eq!(world.project.read("notes"), "typed during the turn\n");
    assert_eq!([world.undo().turn, world.undo().turn], [9, 8]);
    assert!(world.project.read("big").starts_with("7\n"));
}

#[test]
fn a_content_is_stored_once_and_goes_with_its_last_session() {
    let world = World::new("head -c 100000 /dev/zero | tee one > two");
    world.turn("cp one three");
    let other = world.open("other", world.next_turn());
    world.project.sh("rm one two three");
    other.close().unwrap();
    drop(other);
    assert!((100_000..110_000).contains(&stored_bytes(&world)));

    world.session().remove().unwrap();
    world
        .archive
        .session("other")
        .undo(Default::default())
        .unwrap();
    assert_eq!(world.project.read("three").len(), 100_000);
    world.archive.session("other").remove().unwrap();
    assert_eq!(stored_bytes(&world), 0);
}

#[test]
fn an_archive_inside_the_project_is_not_recorded() {
    let mut world = World::new("");
    world.archive = junie_undo::Archive::at(world.project.path().join("state"));
    assert_eq!(world.turn("touch a").diff.files.len(), 1);
}
