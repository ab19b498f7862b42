use std::sync::Arc;

use junie_snapshot::{NoSecrets, Redacted, Secrets, compare};

use crate::world::{World, left_alone};

const KEY: &str = "FAKE-key-123";

#[derive(Debug)]
struct OneKey;

impl Secrets for OneKey {
    fn redact(&self, content: &[u8]) -> Option<Redacted> {
        let text = String::from_utf8_lossy(content);
        let count = text.matches(KEY).count();
        let bytes = text.replace(KEY, "[REDACTED]").into_bytes();
        (count > 0).then_some(Redacted { bytes, count })
    }

    fn fingerprint(&self) -> u32 {
        1
    }
}

fn world(setup: &str) -> World {
    let mut world = World::new(&setup.replace("KEY", KEY));
    world.tree.secrets = Arc::new(OneKey);
    world
}

#[test]
fn only_a_secret_that_is_new_in_its_file_is_reported() {
    let mut world = world(
        "echo '.env*' > .gitignore; echo KEY | tee edited moved again .env.old; seq 99 > big",
    );
    world.tree.limits.file_bytes = 100;
    let script = "echo more | tee -a edited .env.old; mv moved there; cp edited copy
                  echo KEY | tee -a again new .env big; touch name-KEY; ln -s KEY link";
    let (before, after) = world.around(|| drop(world.project.sh(&script.replace("KEY", KEY))));
    let leaks: Vec<_> = world
        .tree
        .new_secrets(&before, &after)
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(
        leaks,
        [
            ".env",
            "again",
            "big",
            "copy",
            "link",
            "name-[REDACTED]",
            "new"
        ]
    );

    let changes = compare(&before, &after);
    world.take_back(&changes);
    let all = [before.to_bytes(), after.to_bytes(), world.patch(&changes)].concat();
    assert!(OneKey.redact(&all).is_none() && !world.state.holds(KEY));
}

#[test]
fn a_file_that_held_a_secret_is_left_alone() {
    let world = world("echo KEY | tee edited moved; echo plain > gained");
    let changes = world.changes(&format!(
        "echo more >> edited; mv moved there; echo {KEY} >> gained"
    ));
    let restore = world.take_back(&changes);
    assert_eq!(
        left_alone(&restore),
        ["edited: HeldSecret", "moved: HeldSecret", "there: OnlyCopy"]
    );
    assert_eq!(world.project.read("gained"), "plain\n");
    assert_eq!(
        std::fs::read(world.copies().join("gained")).unwrap(),
        b"plain\n[REDACTED]\n"
    );
}

#[test]
fn a_secret_that_is_no_longer_known_is_still_not_stored() {
    let mut world = world("echo plain | tee a b");
    let changes = world.changes(&format!("echo {KEY} | tee a b"));
    world.project.sh("echo later >> b");
    world.tree.secrets = Arc::new(NoSecrets);
    assert_eq!(left_alone(&world.take_back(&changes)), ["b: MayHoldSecret"]);
    assert_eq!(world.project.read("a"), "plain\n");
    assert!(!world.state.holds(KEY));
}

#[test]
fn a_secret_that_becomes_known_leaves_the_store() {
    let mut world = World::new(&format!("echo {KEY} > a"));
    let (_, earlier) = world.around(|| {});
    assert!(world.state.holds(KEY));
    world.tree.secrets = Arc::new(OneKey);
    let later = world.tree.snapshot(Some(&earlier)).unwrap();
    assert!(!world.state.holds(KEY));
    assert_eq!(compare(&earlier, &later), []);
}

#[test]
fn a_secret_that_has_been_replaced_stays_out_of_the_store() {
    let mut world = world("echo KEY > a");
    let (_, mut snapshot) = world.around(|| {});
    world.tree.secrets = Arc::new(NoSecrets);
    for script in ["cp a b", "rm a"] {
        world.project.sh(script);
        snapshot = world.tree.snapshot(Some(&snapshot)).unwrap();
    }
    assert!(!world.state.holds(KEY));
}
