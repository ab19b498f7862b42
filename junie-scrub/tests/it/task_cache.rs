use junie_scrub::TaskCache;
use serde_json::{Value, json};

use crate::*;

fn scrub(cache: &Value) -> Value {
    let package_name = |root: &str, cwd: Option<&str>| {
        assert_eq!(cwd, Some("/srv/app"));
        match root {
            "./ours" => Some("@oneworks/adapter-demo".to_owned()),
            "vendor/theirs" => Some("@acme/adapter-demo".to_owned()),
            _ => None,
        }
    };
    let task_cache = TaskCache::new("demo", &["DEMO_API_KEY"], KnownSecrets::default());
    let scrubbed = task_cache.scrub(&cache.to_string(), package_name).unwrap();
    serde_json::from_str(&scrubbed.output).unwrap()
}

fn config(key: &str, package: &Value) -> Value {
    json!({"adapters": {key: {"packageId": package, "configContent": {"byok": {"x": "plain"}}}}})
}

#[test]
fn the_effective_identity_decides_for_every_view() {
    for (key, earlier, later, is_ours) in [
        ("demo", json!("@oneworks/adapter-codex"), json!(null), true),
        (
            "work",
            json!("@oneworks/adapter-codex"),
            json!("@oneworks/adapter-demo"),
            true,
        ),
        ("work", json!(null), json!("adapter-demo"), true),
        ("work", json!(null), json!("./ours"), true),
        ("demo", json!(null), json!("./nameless"), true),
        (
            "demo",
            json!("demo"),
            json!("@oneworks/adapter-codex"),
            false,
        ),
        ("work", json!("demo"), json!(" "), false),
        ("demo", json!(null), json!("vendor/theirs"), false),
    ] {
        let (earlier, later) = (config(key, &earlier), config(key, &later));
        let extended =
            json!({"rawConfig": earlier, "resolvedExtendSources": [{"resolvedConfig": earlier}]});
        let layers_only = json!({"cwd": "/srv/app", "configs": [earlier, later]});
        let whole = json!({
            "cwd": "/srv/app",
            "configs": [earlier, null],
            "assets": {"configs": [earlier, later]},
            "configState": {"mergedConfig": later, "globalConfig": earlier, "userSource": extended},
        });
        for cache in [layers_only, whole] {
            let output = scrub(&cache);
            assert_eq!(output == cache, !is_ours, "{cache}");
            assert_eq!(output.to_string().contains("plain"), !is_ours, "{cache}");
        }
    }
}

#[test]
fn the_environment_loses_keys_and_echoes_and_keeps_routing() {
    let other = json!([{"adapters": {"codex": {"configContent": {"apiKey": KEY}}}}]);
    let env = json!({"demo_api_key": KEY, "ECHO": format!("a {KEY}"), "PATH": "/bin", "HTTPS_PROXY": "http://proxy:1"});
    let expected_env =
        json!({"ECHO": "a [REDACTED]", "PATH": "/bin", "HTTPS_PROXY": "http://proxy:1"});
    assert_eq!(
        scrub(&json!({"env": env, "configs": other})),
        json!({"env": expected_env, "configs": other})
    );
}

#[test]
fn a_token_as_a_key_leaves_our_config_even_when_it_was_spared_earlier() {
    let synthetic_token = format!("ghp_{}", "a1B2c3".repeat(6));
    let by_token = json!({synthetic_token: 1, "kept": 2});
    let cache = |content: &Value| {
        let ours = json!({"adapters": {"demo": {"configContent": content}}});
        json!({"before": by_token, "configs": [ours]})
    };
    assert_eq!(scrub(&cache(&by_token)), cache(&json!({"kept": 2})));
}

#[test]
fn other_json_is_refused() {
    let error = TaskCache::new("demo", &[], KnownSecrets::default()).scrub("[]", |_, _| None);
    assert_eq!(error.unwrap_err().code(), "junie_scrub_invalid_task_cache");
}
