//! Whatever the rules and links, a plan never opens what was last asked to be hidden.
#![no_main]

use std::path::{Path, PathBuf};

use junie_sandbox::{Access, Profile, real_path};

/// One of 85 paths, up to three folders below `root`.
fn path(root: &Path, byte: u8) -> PathBuf {
    let steps =
        (0..byte >> 6).map(|step| ["a", "b", "c", "d"][usize::from((byte >> (2 * step)) & 3)]);
    steps.fold(root.to_owned(), |path, step| path.join(step))
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    let (mut profile, mut hidden) = (Profile::new(), Vec::new());
    for order in data.chunks_exact(3).take(24) {
        let (first, second) = (path(&root, order[1]), path(&root, order[2]));
        match order[0] % 7 {
            0 => drop(std::fs::create_dir_all(first)),
            1 => drop(std::os::unix::fs::symlink(second, first)),
            2 => profile = profile.write([first]),
            3 => profile = profile.write_if_safe([first]),
            4 => profile = profile.read([first]),
            5 => profile = profile.protect([first]),
            _ => hidden.push(first),
        }
    }
    let Ok(plan) = profile.hide(&hidden).plan() else {
        return;
    };
    for path in &hidden {
        let real = real_path(path).unwrap();
        assert!(path.canonicalize().is_err() || path.canonicalize().unwrap() == real);
        assert_eq!(plan.access(&real), Access::Hidden);
    }
    assert!(plan.writable().all(|path| path.starts_with(&root)));
});
