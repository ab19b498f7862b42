use junie_snapshot::{LineCounts, file_diffs};

use crate::world::World;

#[test]
fn a_patch_reads_like_gits() {
    let world = World::new(
        "seq 20 > long; seq 5 > moved; echo x > gone; echo y > script; printf '\\0a' > binary",
    );
    let changes = world.changes(
        "{ seq 2 12; echo new; seq 13 20; } > long; mv moved there; echo 6 >> there; rm gone
         chmod +x script; ln -s long link; printf 'no end' > 'with space'; touch empty",
    );
    insta::assert_snapshot!(String::from_utf8(world.patch(&changes)).unwrap());
}

#[test]
fn a_copy_that_replaces_its_original_is_a_rename() {
    let world = World::new("echo same > a; touch empty");
    let files = file_diffs(&world.changes("cp a b; rm a empty; touch other"));
    let names: Vec<_> = files
        .iter()
        .map(|it| format!("{:?} {}", it.renamed_from, it.path))
        .collect();
    assert_eq!(names, ["Some(\"a\") b", "None empty", "None other"]);
}

#[test]
fn lines_are_counted_in_text_only() {
    let counts = LineCounts::between(b"a\nb\n", b"a\nc\nd");
    assert_eq!(
        counts,
        Some(LineCounts {
            added: 2,
            removed: 1
        })
    );
    assert_eq!(LineCounts::between(b"a\n", b"\0"), None);
}
