use junie_fixtures::tree::operations;
use junie_undo::{Error, Options};
use proptest::prelude::*;

use crate::world::World;

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..junie_fixtures::seeded() })]

    #[test]
    fn undo_gives_back_the_tree_byte_for_byte_and_redo_the_changed_one(
        setup in operations(10),
        turns in prop::collection::vec(operations(8), 1..=3),
    ) {
        let world = World::new("");
        setup.iter().for_each(|it| it.apply(world.project.path()));
        let mut trees = vec![world.project.listing()];
        for (number, work) in turns.iter().enumerate() {
            let recording = world.begin();
            work.iter().for_each(|it| it.apply(world.project.path()));
            // A turn that changes no file is passed over.
            if turns.len() > 1 {
                std::fs::write(world.project.path().join("turn"), number.to_string()).unwrap();
            }
            recording.close().unwrap();
            trees.push(world.project.listing());
        }
        trees.dedup();

        for tree in trees.iter().rev().skip(1) {
            world.undo();
            prop_assert_eq!(&world.project.listing(), tree);
        }
        prop_assert!(matches!(world.session().undo(Options::default()), Err(Error::NothingToUndo)));
        for tree in &trees[1..] {
            world.redo();
            prop_assert_eq!(&world.project.listing(), tree);
        }
        prop_assert!(matches!(world.session().redo(Options::default()), Err(Error::NothingToRedo)));
    }
}
