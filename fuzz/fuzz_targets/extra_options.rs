//! What passes is a plain flag that the adapter does not own, and a refusal holds no secret.
#![no_main]

mod planted;

use std::sync::LazyLock;

use junie_args::{ExtraOptions, ReservedFlags};
use planted::{KEY, planted};

static POLICY: LazyLock<ReservedFlags> = LazyLock::new(ReservedFlags::junie);
const OWNED: [&str; 9] = [
    "model",
    "provider",
    "effort",
    "resume",
    "session-id",
    "task",
    "project",
    "auth",
    "brave",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let passed = match ExtraOptions::new(planted(data).split('\n'), &*POLICY, |text| {
        text.contains(KEY)
    }) {
        Ok(passed) => passed,
        Err(error) => return assert!(!error.to_string().contains(KEY)),
    };
    for option in passed.as_slice() {
        let flag = option.split('=').next().unwrap_or_default().to_lowercase();
        let name = flag.trim_start_matches('-');
        assert!(
            flag.starts_with('-')
                && !name.is_empty()
                && !option.contains(KEY)
                && !option.contains('\0')
        );
        assert!(!OWNED.contains(&name) && !name.ends_with("-api-key"));
        assert!(flag.starts_with("--") || !name.contains(['a', 'c', 'e', 'p']));
    }
});
