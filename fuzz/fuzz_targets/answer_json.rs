//! What is found in a report fits the schema, and no prose hides a fenced answer.
#![no_main]

use std::sync::LazyLock;

use junie_hooks::OutputSchema;
use serde_json::{Value, json};

static OBJECT: LazyLock<OutputSchema> = LazyLock::new(|| schema(json!({"type": "object"})));
static ANYTHING: LazyLock<OutputSchema> = LazyLock::new(|| schema(json!(true)));

fn schema(json: Value) -> OutputSchema {
    OutputSchema::new(&json).expect("the schema is valid")
}

libfuzzer_sys::fuzz_target!(|report: &str| {
    if let Ok(found) = OBJECT.find_in(report) {
        assert!(found.is_object());
    }
    if let Ok(whole) = serde_json::from_str::<Value>(report) {
        assert_eq!(ANYTHING.find_in(report).ok(), Some(whole));
    }
    // Prose that opens a fence of its own would take ours for the end of it.
    if !report.contains("```") && !report.contains("~~~") {
        let answer = json!({"the": "answer"});
        let report = format!("{report}\n```json\n{answer}\n```\n{report}");
        assert_eq!(OBJECT.find_in(&report).ok(), Some(answer));
    }
});
