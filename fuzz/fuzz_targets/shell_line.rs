//! A push on the line after a complete command never runs under `guarded`, and `read-only` runs
//! nothing that `guarded` would ask about. The lines are only judged.
#![no_main]

use junie_policy::{Judge, Places, Preset};
use serde_json::json;

fn runs(preset: Preset, tool: &str, line: &str) -> bool {
    let places = Places::new("/home/pat/shop").home("/home/pat");
    let judge = Judge::new().places(places).preset(preset);
    judge
        .judge(tool, &json!({ "command": line }))
        .ruling
        .is_none()
}

libfuzzer_sys::fuzz_target!(|line: &str| {
    for tool in ["Bash", "powershell"] {
        // What is not complete does not parse, and so does not run.
        if runs(Preset::Guarded, tool, line) {
            assert!(!runs(Preset::Guarded, tool, &format!("{line}\ngit push")));
        } else {
            assert!(!runs(Preset::ReadOnly, tool, line));
        }
    }
});
