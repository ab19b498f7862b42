//! A made-up key that the fuzzer can plant by name, since it would never guess it.

use base64::prelude::{BASE64_STANDARD, Engine};

pub const KEY: &str = "plum/FAKE+9Zq77xW3";

pub fn planted(data: &[u8]) -> String {
    let escaped = |prefix: &str| -> String {
        KEY.bytes()
            .map(|byte| format!("{prefix}{byte:02x}"))
            .collect()
    };
    String::from_utf8_lossy(data)
        .replace("<KEY>", KEY)
        .replace("<B64>", &BASE64_STANDARD.encode(KEY))
        .replace("<PCT>", &escaped("%"))
        .replace("<HEX>", &escaped(""))
}
