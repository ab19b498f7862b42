//! A word is read alike from a flag and from a config, is written as its table spells it, and a
//! refusal does not repeat it.
#![no_main]

mod planted;

use planted::{KEY, planted};
use serde_json::{Value, json};

const INVALID: &str = "access_invalid";

junie_words::words! {
    Access, "access", INVALID {
        ReadOnly = "read-only" | "ro",
        Read = "read",
        Off = "off" | "none",
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = planted(data);
    let from_flag = text.parse::<Access>();
    let from_config = serde_json::from_value::<Access>(Value::from(&*text));
    assert!(!format!("{from_flag:?}{from_config:?}").contains(KEY));
    assert_eq!(from_flag.ok(), from_config.ok());

    let respelled = format!(" {}\r\n", text.to_ascii_uppercase().replace('-', "_"));
    assert_eq!(respelled.parse(), from_flag);
    if let Ok(word) = from_flag {
        assert!(Access::ALL.contains(&word));
        assert_eq!(json!(word), word.as_str());
        assert_eq!(word.to_string().parse(), Ok(word));
    }
});
