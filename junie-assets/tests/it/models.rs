use std::path::Path;

use junie_assets::{ModelProfile, Passed, Staging};
use junie_env::{Platform, Vars};
use secrecy::ExposeSecret;
use serde_json::json;

use crate::staging::{codes, json_in, session, stage};

fn with_profiles(profiles: &[(&str, &str)]) -> Staging {
    let mut staging = Staging::default();
    for (file, text) in profiles {
        let profile = ModelProfile::parse(Path::new(file), text).unwrap();
        staging.assets.models.push(profile);
    }
    staging
}

#[test]
fn literal_keys_move_into_variables_and_the_rest_stays() {
    let profile = |keys: [&str; 4]| {
        json!({
            "id": "qwen3-coder:30b", "apiType": "OpenAICompletion", "temperature": 0.6,
            "baseUrl": "http://127.0.0.1:11434/v1/chat/completions?api-version=2024-10-21",
            "maxContextLength": 32768, "extraBody": {"max_tokens": 2048},
            "apiKey": keys[0],
            "extraHeaders": {"Authorization": format!("Bearer {}", keys[1]), "X-Title": "my-project"},
            "primaryModel": {"id": "big", "extraHeaders": {"X-Route": keys[2]}},
            "fasterModel": {"id": "small", "apiKey": keys[3]},
        })
    };
    let keys = ["FAKE$top", "FAKE-bearer", "FAKE0123456789opaque", "ollama"];
    let staging = with_profiles(&[("a/qwen2.5.json", &profile(keys).to_string())]);

    let moved = staging.assets.model_keys();
    let values = moved.iter().map(|(_, value)| value.expose_secret());
    assert!(values.eq(keys));
    let references = [0, 1, 2, 3].map(|index| format!("${{{}}}", moved[index].0));
    let (_scratch, dir) = session();
    let staged = stage(&dir, &staging);
    assert_eq!(
        json_in(&staged.models.as_ref().unwrap().join("qwen2.5.json")),
        profile(references.each_ref().map(String::as_str))
    );
    assert_eq!(codes(&staged), [""; 0]);

    drop(staged);
    assert_eq!(stage(&dir, &Staging::default()).models, None);
    assert!(!dir.root().join("assets/models").exists());
}

#[test]
fn each_profile_has_its_own_variables_and_the_first_of_a_name_counts() {
    let staging = with_profiles(&[
        ("a.yaml", "{baseUrl: first, apiKey: 0042}"),
        ("b", "{baseUrl: u, apiKey: FAKE-b}"),
        ("a.json", "{baseUrl: second, apiKey: FAKE-c}"),
    ]);
    let keys = staging.assets.model_keys();
    assert!(keys.len() == 2 && keys[0].0 != keys[1].0 && keys[0].1.expose_secret() == "0042");
    let (_scratch, dir) = session();
    let staged = stage(&dir, &staging);
    let file = staged.models.as_ref().unwrap().join("a.json");
    assert_eq!(json_in(&file)["baseUrl"], "first");
    assert_eq!(codes(&staged), ["junie_asset_skipped"]);

    let check = |model| staging.assets.check_model(model);
    assert!(check("custom:b").is_ok() && check("gpt").is_ok());
    let error = check("custom:c").unwrap_err();
    assert_eq!(error.code(), "junie_model_invalid");
    assert!(error.to_string().contains("custom:a, custom:b"));
}

#[test]
fn a_reference_stays_and_says_what_to_add() {
    let text =
        "baseUrl: u\napiKey: ${env:GATEWAY_KEY}\nextraHeaders: {Authorization: Bearer $OK_TOKEN}";
    let mut staging = with_profiles(&[("g.json", text)]);
    let ambient = [("GATEWAY_KEY", "FAKE-1"), ("OK_TOKEN", "FAKE-2")];
    staging.passed = Passed::new(&Vars::new(Platform::Linux, ambient)).secrets(["OK_TOKEN"]);
    assert!(staging.assets.model_keys().is_empty());

    let (_scratch, dir) = session();
    let staged = stage(&dir, &staging);
    assert_eq!(
        json_in(&staged.models.as_ref().unwrap().join("g.json")),
        json!({"baseUrl": "u", "apiKey": "${GATEWAY_KEY}", "extraHeaders": {"Authorization": "Bearer ${OK_TOKEN}"}})
    );
    assert_eq!(codes(&staged), ["junie_variable_not_passed"]);
    assert!(
        staged.warnings[0]
            .message
            .ends_with("add GATEWAY_KEY to `passSecrets`")
    );
}

#[test]
fn a_key_where_junie_expands_nothing_is_removed_with_a_warning() {
    let text = "{baseUrl: 'https://me:FAKE-pass1@x.test', extraBody: {api_key: FAKE-body-1}}";
    let (_scratch, dir) = session();
    let staged = stage(&dir, &with_profiles(&[("g.json", text)]));
    let content = json_in(&staged.models.as_ref().unwrap().join("g.json"));
    assert!(!content.to_string().contains("FAKE"), "{content}");
    assert_eq!(codes(&staged), ["junie_config_secret_removed"]);
}

#[test]
fn a_malformed_profile_is_refused_without_its_values() {
    for text in [
        "",
        "[FAKE]",
        "{apiKey: FAKE}",
        "{\"apiKey\": \"FAKE\"",
        "{baseUrl: u, apiKey: [FAKE]}",
        "{baseUrl: u, apiKey: '${K:-FAKE}'}",
        "{baseUrl: u, extraHeaders: [FAKE]}",
        "{baseUrl: u, primaryModel: [{apiKey: FAKE}]}",
    ] {
        let error = ModelProfile::parse(Path::new("p.json"), text).unwrap_err();
        assert_eq!(error.code(), "junie_model_profile_invalid");
        assert!(!error.to_string().contains("FAKE"), "{error}");
    }
}
