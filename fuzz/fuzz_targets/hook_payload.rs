//! A tool call keeps its name and input, and no answer that says "deny" lets it run.
#![no_main]

use junie_hooks::{HookEvent, HookOutput};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(json) = serde_json::from_slice::<Value>(data) else {
        return;
    };
    for event in [
        "SessionStart",
        "PreToolUse",
        "Stop",
        "StopFailure",
        "SessionEnd",
    ] {
        if let Ok(normalized) = HookEvent::from_native(event, &json) {
            let normalized = json!(normalized);
            assert_eq!(normalized["hookEventName"], event);
            if event == "PreToolUse" {
                assert_eq!(normalized["toolName"], json["tool_name"]);
                assert_eq!(normalized["toolInput"], json["tool_input"]);
            }
        }
    }
    if let Ok(output) = HookOutput::from_json(&json) {
        let verdicts = [
            &json["decision"],
            &json["hookSpecificOutput"]["permissionDecision"],
        ];
        let decision = &output.to_native("PreToolUse")["decision"];
        assert!(!verdicts.contains(&&json!("deny")) || decision == "deny");
        assert!(json["continue"] != false || decision == "deny" || decision == "ask");
        assert_eq!(output.to_native("StopFailure"), json!({}));
    }
});
