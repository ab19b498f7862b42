//! Whatever a checkout's ignore rules, config and index hold, a restore gives a file back, or the
//! rules ignore it and it is not touched.
#![no_main]

use std::fs;

use junie_snapshot::{NoSecrets, Snapshot, Store, Tree, TreePath, compare, file_diffs};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (project, state) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let write = |path: &str, bytes: &[u8]| fs::write(project.path().join(path), bytes).unwrap();
    let (first, second) = data.split_at(data.len() / 2);
    for folder in [".git", "src"] {
        fs::create_dir(project.path().join(folder)).unwrap();
    }
    write(".git/HEAD", b"ref: refs/heads/main\n");
    write(".git/config", data);
    write(".git/index", &[b"DIRC\0\0\0", data].concat());
    write(".gitignore", data);
    write("src/a.txt", first);

    let tree = Tree::new(project.path(), Store::at(state.path().join("contents")));
    let before = tree.snapshot(None).unwrap();
    assert_eq!(
        Snapshot::from_bytes(&before.to_bytes()).as_ref(),
        Some(&before)
    );
    write(".gitignore", b"");
    write("src/a.txt", second);
    let changes = compare(&before, &tree.snapshot_after(&before).unwrap());
    for file in file_diffs(&changes) {
        assert!(
            file.patch(&tree.store, &NoSecrets)
                .unwrap()
                .starts_with(b"diff --git ")
        );
    }

    let mut restore = tree.plan_restore(&changes).unwrap();
    tree.save_replaced(&mut restore, &state.path().join("saved"))
        .unwrap();
    tree.restore(&restore).unwrap();
    let is_ignored = before.ignores(&TreePath::new("src/a.txt").unwrap());
    let found = fs::read(project.path().join("src/a.txt")).unwrap();
    assert_eq!(found, if is_ignored { second } else { first });
});
