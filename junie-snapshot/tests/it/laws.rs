use std::os::unix::ffi::OsStrExt;

use junie_fixtures::tree::{Listing, Operation, operations};
use junie_snapshot::{Change, Snapshot, Step, TreePath, compare, compose};
use proptest::prelude::*;

use crate::world::{Scratch, World, git};

fn apply(operations: &[Operation], folder: &Scratch) {
    operations.iter().for_each(|it| it.apply(folder.path()));
}

/// What a patch can carry: files and links, and of the mode the executable bit.
fn as_git_sees_it(listing: Listing) -> Listing {
    let files = listing
        .into_iter()
        .filter(|(_, (mode, _))| mode & 0o170_000 != 0o040_000);
    files
        .map(|(path, (mode, content))| (path, (mode & 0o170_100, content)))
        .collect()
}

/// Git cannot replace a link that leads back to itself with a folder, whoever wrote the patch.
fn without_loops(mut operations: Vec<Operation>) -> Vec<Operation> {
    for operation in &mut operations {
        if let Operation::Link(_, target) = operation {
            *target = std::path::Path::new("nowhere").join(&target);
        }
    }
    operations
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..junie_fixtures::seeded() })]

    #[test]
    fn a_restore_gives_back_the_tree_and_taking_it_back_gives_the_changed_one(
        setup in operations(12), work in operations(12),
    ) {
        let world = World::new("");
        apply(&setup, &world.project);
        let original = world.project.listing();
        let (before, after) = world.around(|| apply(&work, &world.project));
        let changed = world.project.listing();
        let changes = compare(&before, &after);
        prop_assert_eq!(changes.is_empty(), original == changed);

        let restore = world.take_back(&changes);
        prop_assert_eq!(&restore.left_alone, &[]);
        prop_assert_eq!(world.project.listing(), original);

        let restored: Vec<Change> = restore.steps.iter().map(Step::as_change).collect();
        world.take_back(&restored);
        prop_assert_eq!(world.project.listing(), changed);
    }

    #[test]
    fn a_later_snapshot_equals_one_taken_from_nothing(setup in operations(8), work in operations(8)) {
        let world = World::new("");
        apply(&setup, &world.project);
        let (_, later) = world.around(|| apply(&work, &world.project));
        let fresh = world.tree.snapshot(None).unwrap();
        prop_assert_eq!(Vec::from_iter(later.nodes()), Vec::from_iter(fresh.nodes()));
        prop_assert_eq!(Snapshot::from_bytes(&later.to_bytes()), Some(later));
    }

    #[test]
    fn composed_changes_equal_those_from_first_to_last(first in operations(8), second in operations(8)) {
        let world = World::new("");
        let (start, middle) = world.around(|| apply(&first, &world.project));
        apply(&second, &world.project);
        let end = world.tree.snapshot_after(&middle).unwrap();
        let composed = compose(compare(&start, &middle).iter().chain(&compare(&middle, &end)));
        prop_assert_eq!(composed, compare(&start, &end));
    }

    #[test]
    fn no_path_leads_out_of_its_tree(bytes in prop::collection::vec(prop::sample::select(&b"a./\0"[..]), 0..8)) {
        if let Some(path) = TreePath::new(bytes.clone()) {
            let on_disk = path.under("/root".as_ref());
            prop_assert_eq!(TreePath::below("/root".as_ref(), &on_disk), Some(path));
            prop_assert!(on_disk.as_os_str().as_bytes().ends_with(&bytes));
        }
    }

    #[test]
    fn git_applies_the_patch(setup in operations(12), work in operations(8)) {
        let (world, copy) = (World::new(""), Scratch::new());
        let [setup, work] = [setup, work].map(without_loops);
        apply(&setup, &world.project);
        apply(&setup, &copy);
        // Git knows no empty folders, and does not write a file where one is.
        copy.sh("find . -mindepth 1 -type d -empty -delete");
        let (before, after) = world.around(|| apply(&work, &world.project));
        let patch = world.patch(&compare(&before, &after));
        let file = world.state.path().join("patch");
        std::fs::write(&file, &patch).unwrap();

        if !patch.is_empty() {
            let output = git(copy.path()).arg("apply").arg(&file).output().unwrap();
            let text = [patch, output.stderr].concat();
            prop_assert!(output.status.success(), "{}", String::from_utf8_lossy(&text));
        }
        prop_assert_eq!(as_git_sees_it(copy.listing()), as_git_sees_it(world.project.listing()));
    }
}
