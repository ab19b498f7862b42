//! Any session's name gives a branch that Git takes, whose last part is one safe folder name.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let branch = junie_worktree::branch_name(&String::from_utf8_lossy(data));
    let name = branch.strip_prefix("junie/").unwrap();
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    assert!(!name.is_empty() && name.bytes().all(is_plain));
    assert!(
        !name.starts_with('.')
            && !name.ends_with('.')
            && !name.ends_with(".lock")
            && !name.contains("..")
    );
});
