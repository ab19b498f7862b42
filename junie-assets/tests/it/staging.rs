use std::fs;
use std::path::Path;

use junie_assets::{Link, McpServers, Staged, Staging};
use junie_scrub::KnownSecrets;
use junie_store::{OpenTurn, StoredSession};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::KEY;

pub(crate) fn session() -> (TempDir, StoredSession) {
    let scratch = tempfile::tempdir().unwrap();
    let dir = StoredSession::new(&scratch, "my session".parse().unwrap());
    (scratch, dir)
}

/// A turn with its files in place. Dropping it cleans up.
pub(crate) struct Turn {
    staged: Staged,
    pub(crate) open: OpenTurn,
}

impl std::ops::Deref for Turn {
    type Target = Staged;

    fn deref(&self) -> &Staged {
        &self.staged
    }
}

pub(crate) fn stage(dir: &StoredSession, staging: &Staging) -> Turn {
    stage_with_hooks(dir, staging, json!({}))
}

fn stage_with_hooks(dir: &StoredSession, staging: &Staging, hooks: Value) -> Turn {
    let (project, secrets) = (Path::new("/app"), KnownSecrets::new([KEY.into()]));
    let open = dir.lock().unwrap().open_turn(project, &secrets).unwrap();
    let mut staged = staging.stage(dir, project, &secrets).unwrap();
    let config_warnings = staging.write_config(dir, hooks.as_object().unwrap(), &secrets);
    staged.warnings = [
        open.warnings.clone(),
        config_warnings.unwrap(),
        staged.warnings,
    ]
    .concat();
    Turn { staged, open }
}

pub(crate) fn json_in(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

pub(crate) fn codes(staged: &Staged) -> Vec<&str> {
    staged
        .warnings
        .iter()
        .map(|warning| &*warning.code)
        .collect()
}

#[test]
fn the_config_loses_secrets_and_owned_keys_and_runs_our_hooks_first() {
    let (_scratch, dir) = session();
    let mut staging = Staging::default();
    let theirs = json!({"hooks": [{"type": "command", "command": "theirs"}]});
    staging.config_content = serde_json::from_value(json!({
        "brave": true, "mcp-locations": ["/x"], "model": "m", "effort": "low", "time-limit": 5,
        "byok": {"openai": "FAKE"}, "hooks": {"Stop": [theirs, 7]},
    }))
    .unwrap();
    staging.settings_in_flags = vec!["model"];

    let staged = stage_with_hooks(&dir, &staging, json!({"Stop": ["ours"]}));
    let expected =
        json!({"effort": "low", "time-limit": 5, "byok": {}, "hooks": {"Stop": ["ours", theirs]}});
    assert_eq!(json_in(&dir.config_file()), expected);
    let dropped = "junie_config_key_dropped";
    assert_eq!(
        codes(&staged),
        ["junie_config_secret_removed", dropped, dropped, dropped]
    );
}

#[test]
fn mcp_json_keeps_the_servers_own_tokens_for_one_turn() {
    let (_scratch, dir) = session();
    let mut staging = Staging::default();
    staging.assets.mcp_servers = McpServers::new(&json!({
        "local": {"command": "srv", "args": [format!("--key={KEY}"), 80], "env": {"OWN": "ghp_FAKE", "K": KEY}, "tool_timeout_sec": 1},
        "remote": {"type": "http", "url": "https://example.com", "headers": {"Authorization": format!("Bearer {KEY}")}},
        "off": {"command": "x", "disabled": true},
    }))
    .unwrap();

    let mut staged = stage(&dir, &staging);
    let file = staged.mcp.join("mcp.json");
    assert_eq!(
        json_in(&file),
        json!({"mcpServers": {
            "local": {"command": "srv", "args": ["--key=[REDACTED]", "80"], "env": {"OWN": "ghp_FAKE"}, "timeout": 1000},
            "remote": {"url": "https://example.com", "headers": {}},
        }})
    );
    assert_eq!(codes(&staged), ["junie_mcp_secret_removed"; 2]);
    staged.open.clean_up().unwrap();
    assert!(!file.exists() && dir.config_file().exists());
}

#[test]
fn a_malformed_server_is_refused() {
    for servers in [
        json!([]),
        json!({"a": 1}),
        json!({"a": {}}),
        json!({"a": {"command": "x", "args": "y"}}),
    ] {
        assert_eq!(
            McpServers::new(&servers).unwrap_err().code(),
            "junie_mcp_config_invalid"
        );
    }
}

#[test]
fn guidelines_follow_the_turn() {
    let (_scratch, dir) = session();
    let mut staging = Staging {
        plan: true,
        ..Staging::default()
    };
    staging.assets.system_prompt = format!("Use {KEY}.");
    let file = stage(&dir, &staging).guidelines.clone().unwrap();
    let text = fs::read_to_string(&file).unwrap();
    assert!(
        text.starts_with("You are in read-only plan mode")
            && text.ends_with(".\n\nUse [REDACTED].\n")
    );

    assert_eq!(stage(&dir, &Staging::default()).guidelines, None);
    assert!(!file.exists());
}

#[test]
fn links_are_rebuilt_and_their_sources_spared() {
    let (scratch, dir) = session();
    let skill = scratch.path().join("skill");
    fs::create_dir(&skill).unwrap();
    fs::write(skill.join("SKILL.md"), "x").unwrap();
    let mut staging = Staging::default();
    staging.assets.skills = vec![
        Link::new("../a", &skill),
        Link::new("../a", &skill),
        Link::new("b", "/missing"),
    ];

    let staged = stage(&dir, &staging);
    assert!(staged.skills.join("..__a/SKILL.md").exists());
    assert_eq!(codes(&staged), ["junie_asset_skipped"; 2]);
    drop(staged);

    assert_eq!(
        fs::read_dir(&stage(&dir, &Staging::default()).skills)
            .unwrap()
            .count(),
        0
    );
    dir.lock().unwrap().remove_session().unwrap();
    assert!(
        skill.join("SKILL.md").exists() && StoredSession::list(scratch.path()).unwrap().is_empty()
    );
}

// Windows has no modes, and a link takes a privilege there.
#[cfg(unix)]
#[test]
fn clean_up_masks_in_place_and_follows_no_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (scratch, dir) = session();
    let staged = stage(&dir, &Staging::default());
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(
        [
            mode(&dir.root()),
            mode(&dir.data()),
            mode(&dir.config_file())
        ],
        [0o700, 0o700, 0o600]
    );

    // The key straddles two reads.
    let text = format!("{}{KEY} tail", "x ".repeat(32_765));
    let log = dir.data().join("events.jsonl");
    fs::write(&log, &text).unwrap();
    fs::set_permissions(&log, fs::Permissions::from_mode(0o400)).unwrap();
    let outside = scratch.path().join("outside");
    fs::write(&outside, KEY).unwrap();
    symlink(&outside, dir.data().join("link")).unwrap();
    symlink(&scratch, dir.home().join(".junie")).unwrap();

    drop(staged);
    assert_eq!(
        fs::read_to_string(&log).unwrap(),
        text.replace(KEY, &"*".repeat(KEY.len()))
    );
    assert_eq!(
        (mode(&log), fs::read_to_string(outside).unwrap().as_str()),
        (0o400, KEY)
    );
}

#[test]
fn a_rotated_key_that_another_adapter_left_is_masked() {
    let (_scratch, dir) = session();
    fs::create_dir_all(dir.data()).unwrap();
    let log = dir.data().join("events.jsonl");
    let text = r#"{"JUNIE_API_KEY":"FAKE-old-key-0000001"} {"key":"GROK_API_KEY","value":"FAKE-old-key-0000002"}
        echo FAKE-old-key-0000001; set OPENAI_API_KEY: internationalization"#;
    fs::write(&log, text).unwrap();

    let _staged = stage(&dir, &Staging::default());
    let masked = fs::read_to_string(log).unwrap();
    assert!(
        !masked.contains("FAKE-old") && masked.ends_with("internationalization"),
        "{masked}"
    );
}

#[test]
fn a_listed_session_has_its_real_name() {
    let (scratch, dir) = session();
    drop(stage(&dir, &Staging::default()));
    let listed = StoredSession::list(scratch.path()).unwrap();
    assert_eq!(
        (listed[0].dir.name().as_str(), listed[0].project.as_deref()),
        ("my session", Some(Path::new("/app")))
    );
}
