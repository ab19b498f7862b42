//! The output is JSON without the key, a second scrub changes nothing, and clean input stays.
#![no_main]

mod planted;

use std::sync::LazyLock;

use junie_scrub::{KnownSecrets, Scrubber};
use planted::{KEY, planted};
use serde::de::IgnoredAny;

static SCRUBBER: LazyLock<Scrubber> =
    LazyLock::new(|| Scrubber::new(KnownSecrets::new([KEY.into()])));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = planted(data);
    check(&serde_json::json!({ "note": text }).to_string());
    check(&text);
});

fn check(json: &str) {
    let once = match SCRUBBER.scrub_json(json) {
        Ok(once) => once,
        Err(error) => return assert!(!error.to_string().contains(KEY)),
    };
    assert!(serde_json::from_str::<IgnoredAny>(&once.output).is_ok());
    assert!(!format!("{once:?}").contains(KEY));
    assert!(!once.report.is_empty() || once.output == json.trim_start_matches('\u{feff}'));
    assert_eq!(
        SCRUBBER.scrub_json(&once.output).map(|twice| twice.output),
        Ok(once.output)
    );
}
