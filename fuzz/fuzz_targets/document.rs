//! A BOM, CRLF and UTF-16 change nothing, JSON means what it means to a JSON parser, and a refusal
//! quotes nothing.
#![no_main]

mod planted;

use junie_document::{MAX_DOCUMENT_BYTES, decoded, read_document, read_text};
use planted::{KEY, planted};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = planted(data).replace(['\r', '\u{feff}'], "");
    let read = read_document(&text);
    match &read {
        Ok(value) => {
            let as_json = serde_json::from_str::<Value>(&text);
            assert!(as_json.is_err() || as_json.is_ok_and(|json| json == *value));
        }
        Err(error) => assert!(!error.to_string().contains(KEY)),
    }

    let on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(read_document(&on_windows).ok(), read.clone().ok());
    let utf16: Vec<u8> = (on_windows.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let saved = read_text(decoded(&*utf16), MAX_DOCUMENT_BYTES).unwrap();
    assert_eq!(read_document(&saved).ok(), read.ok());
});
