//! A BOM changes nothing, a refusal has its code, and no message repeats a value.
#![no_main]

mod planted;

use junie_config::Config;
use planted::{KEY, planted};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = planted(data);
    let parsed = text.parse::<Config>();
    if !text.starts_with('\u{feff}') {
        assert_eq!(
            format!("\u{feff}{text}").parse::<Config>().is_ok(),
            parsed.is_ok()
        );
    }
    assert!(
        parsed
            .err()
            .is_none_or(|error| error.code() == "junie_config_invalid")
    );

    // The fuzzer picks the place, as a path of keys, at which the secret is the value.
    let path = String::from_utf8_lossy(data);
    let nest = |inner: Value, key: &str| match key {
        "" => Value::Array(vec![inner]),
        key => Value::from_iter([(key, inner)]),
    };
    let document = path.split(':').take(6).fold(KEY.into(), nest);
    assert!(!format!("{:?}", Config::from_value(&document)).contains(KEY));
});
