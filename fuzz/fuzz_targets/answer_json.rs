//! A report that is JSON is its own answer, and no text lets an example stand in for a later answer.
#![no_main]

use std::sync::LazyLock;

use junie_checks::{Checks, OutputSchema};
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime = Builder::new_current_thread().enable_time().build();
    runtime.expect("a runtime can be made")
});
static ANYTHING: LazyLock<Checks> = LazyLock::new(|| {
    Checks::new().with(OutputSchema::new(&json!(true)).expect("the schema is valid"))
});

fn answer_in(report: &str) -> Option<Value> {
    RUNTIME.block_on(ANYTHING.conclude(report)).ok().flatten()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let found = answer_in(text);
    if let Ok(whole) = serde_json::from_str::<Value>(text) {
        assert_eq!(found, Some(whole));
    }
    let (example, answer) = (json!({"an": "example"}), json!({"the": "answer"}));
    let report = format!("```json\n{example}\n```\n{text}\n```json\n{answer}\n```");
    assert_ne!(answer_in(&report), Some(example));
});
