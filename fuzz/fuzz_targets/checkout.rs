//! Whatever a folder's own `.git` files say, they confirm no repository outside it.
#![no_main]

use std::fs;

use junie_git::Repository;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    for git_dir in ["a/.git", "b/x"].map(|name| root.join(name)) {
        fs::create_dir_all(git_dir.join("objects")).unwrap();
        fs::write(git_dir.join("HEAD"), "").unwrap();
    }
    let own = root.join("b");
    let names = [".git", "x/commondir", "x/gitdir", "x/config"];
    for (name, content) in names.into_iter().zip(data.split(|byte| *byte == 0)) {
        let prefix: &[u8] = if name == ".git" { b"gitdir: " } else { b"" };
        fs::write(own.join(name), [prefix, content].concat()).unwrap();
    }
    if let Some(found) = Repository::of(&own, &root).checkout() {
        assert!(found.git_dir.starts_with(&own) && found.common_dir.starts_with(&own));
    }
});
