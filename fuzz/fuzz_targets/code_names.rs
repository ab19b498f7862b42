//! A text finds a code exactly when it spells that code, whatever its letter case and margins.
#![no_main]

use junie_codes::{ALL, Code};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let spelled = text.trim().to_ascii_lowercase();
    let rows: Vec<_> = ALL.iter().filter(|code| code.name == spelled).collect();
    assert_eq!(rows, Vec::from_iter(&Code::find(text)));

    let code = ALL[text.len() % ALL.len()];
    let found = Code::find(&format!("{}{text}", code.name.to_uppercase()));
    assert_eq!(found == Some(code), text.trim().is_empty());
});
