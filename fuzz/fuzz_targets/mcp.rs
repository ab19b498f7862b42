//! In any dialect, a BOM changes nothing, a refusal has its code, and neither Junie's key nor a
//! variable that is not passed reaches `mcp.json` or a warning. No server is started.
#![no_main]

mod planted;

use std::path::Path;

use junie_assets::{McpServers, Passed, Staging};
use junie_env::{Platform, SessionDir, Vars};
use planted::{KEY, planted};
use serde_json::Value;

/// Longer than any input, so the fuzzer cannot write it itself.
fn unlisted() -> String {
    "unlisted".repeat(1024)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (text, project) = (planted(data), Path::new("/app"));
    let parsed = McpServers::parse(&text, project);
    let with_bom = McpServers::parse(&format!("\u{feff}{text}"), project);
    assert_eq!(with_bom.is_ok(), parsed.is_ok());
    let servers = match parsed {
        Ok(servers) => servers,
        Err(error) => return assert_eq!(error.code(), "junie_mcp_config_invalid"),
    };
    let lists = servers.tool_lists();
    assert!(lists.denial("Bash").is_none());
    assert!(lists.denial("mcp_a_b").is_none() || !lists.is_empty());

    let ambient = [
        ("JUNIE_API_KEY", KEY),
        ("A", KEY),
        ("B", "b"),
        ("C", &unlisted()),
    ];
    let ambient = Vars::new(Platform::Linux, ambient);
    let mut staging = Staging::default();
    staging.assets.mcp_servers = servers;
    staging.passed = Passed::new(&ambient).env(["B"]).secrets(["A"]);
    let scratch = tempfile::tempdir().unwrap();
    let dir = SessionDir::new(&scratch, "fuzz".parse().unwrap());
    let staged = staging.stage(&dir, project, &ambient.secrets()).unwrap();

    let file = std::fs::read_to_string(staged.mcp.join("mcp.json")).unwrap();
    let shown = format!("{file}{:?}", staged.warnings);
    assert!(!shown.contains(KEY) && !shown.contains(&unlisted()));
    let file: Value = serde_json::from_str(&file).unwrap();
    for server in file["mcpServers"].as_object().unwrap().values() {
        assert!(server["command"].is_string() != server["url"].is_string());
    }
});
