//! Configs laid over each other, and keys that nobody reads.

use junie_config::SandboxMode;
use junie_config::{Config, ConfigLayers};
use junie_policy::Preset;
use proptest::prelude::*;
use serde_json::{Value, json};

fn files(texts: &[&str]) -> ConfigLayers {
    texts.iter().fold(ConfigLayers::default(), |layers, text| {
        layers.file(text).unwrap()
    })
}

fn codes(config: &Config) -> Vec<String> {
    config
        .warnings()
        .iter()
        .map(|warning| warning.code.to_string())
        .collect()
}

#[test]
fn sections_merge_lists_add_up_and_the_later_value_wins() {
    let config = files(&[
        "provider: OpenAI\nshare: [git]\nlimits: {turnTimeout: 1m}\npolicy: {rules: [{run: a, decision: deny}]}",
        "{ // later\n\"provider\": \"google\", \"share\": [\"git\", \"npm\"], \"limits\": {\"idleTimeout\": \"1m\"},\n\"policy\": {\"rules\": [{\"run\": \"b\", \"decision\": \"ask\"},]}}",
    ]);
    let config = config.build().unwrap();
    assert_eq!(config.provider.unwrap().as_str(), "google");
    assert_eq!(
        (config.share.named.len(), config.policy.rules.len()),
        (2, 2)
    );
    assert!(config.limits.turn_timeout.is_some() && config.limits.idle_timeout.is_some());
    assert!(config.warnings().is_empty());
}

#[test]
fn a_later_file_cannot_weaken_a_guard_and_a_flag_cannot_do_so_in_silence() {
    let strict =
        "policy: {preset: Read-Only}\nsandbox: {mode: workspace}\nlimits: {maxToolCalls: 5}";
    let loose = json!({"policy": {"preset": "guarded"}, "sandbox": {"mode": "off"}, "limits": {"maxToolCalls": 6}});
    let guards = |config: &Config| {
        (
            config.policy.preset,
            config.sandbox.mode,
            config.limits.max_tool_calls,
        )
    };

    let kept = files(&[strict, &loose.to_string(), "policy:\nsandbox: {}"])
        .build()
        .unwrap();
    assert_eq!(
        guards(&kept),
        (
            Some(Preset::ReadOnly),
            Some(SandboxMode::Workspace),
            Some(5)
        )
    );
    assert_eq!(codes(&kept), ["junie_config_key_dropped"; 3]);

    let flags = loose.as_object().unwrap().clone();
    let lifted = files(&[strict])
        .overrides(flags, &[])
        .unwrap()
        .build()
        .unwrap();
    assert_eq!(
        guards(&lifted),
        (Some(Preset::Guarded), Some(SandboxMode::Off), Some(6))
    );
    assert_eq!(codes(&lifted), ["junie_guard_dropped"; 3]);
}

#[test]
fn the_model_of_a_one_works_config_is_the_hosts() {
    let model = |text: &str| files(&[text]).build().unwrap().model;
    assert_eq!(model("model: sonnet").as_deref(), Some("sonnet"));
    assert_eq!(model("adapters: {junie: {model: sonnet}}"), None);
    assert_eq!(
        Config::from_value(&json!({"model": {"a": 1}}))
            .unwrap()
            .model,
        None
    );
}

#[test]
fn a_key_that_may_be_a_guard_refuses_and_names_the_likely_one() {
    let texts = [
        "polciy: {preset: guarded}",
        "Policies: {preset: guarded}",
        "sandobx: {mode: workspace}",
        "sandboxMode: workspace",
        "verfy: make",
        "fail_on: [junie_empty_result]",
        "preset: guarded",
        "policy: {prest: guarded}",
        "policy: {rules: [{run: ls, decison: deny}]}",
        "sandbox: {mdoe: workspace}",
        "sandbox: {network: false}",
        "limits: {maxToolCall: 3}",
        "limits: {maxSessionCost: 3}",
        "limits: {maxToolCalls: many}",
        "limits: {maxCostUsd: 1}",
        "limits: {timeout: 30s}",
        "sandbox:\nmode: workspace",
        "policy:\ndefault: deny",
        "sandbox: workspace",
        "policy: guarded",
        "failOn: junie_empty_result",
        "failOn: [junie_empty]",
        "{sandbox: {mode: workspace}, adapters: {junie: {}}}",
        "{polcy: {preset: guarded}, adapters: {junie: {}}}",
    ];
    let refusal = |text: &str| format!("{text}\n  {}\n", text.parse::<Config>().unwrap_err());
    insta::assert_snapshot!(texts.map(refusal).concat());
}

#[test]
fn a_setting_is_never_lost_to_a_slip_or_a_wrong_type() {
    for (text, advice) in [
        ("provder: anthropic", "did you mean `provider`?"),
        ("Provider: anthropic", "did you mean `provider`?"),
        ("model_profiles: [a.json]", "did you mean `modelProfiles`?"),
        ("cli: {sorce: system}", "did you mean `source`?"),
        ("network: {truststore: a}", "did you mean `trustStore`?"),
        ("cli: {provider: anthropic}", "move it out of `cli`"),
        ("turnTimeout: 3m", "put it under `limits`"),
        ("adaptrs: {junie: {}}", "did you mean `adapters`?"),
        ("adapters: {Junie: {}}", "did you mean `junie`?"),
        (
            "{adapters: {junie: {}}, provider: xai}",
            "move it into the `junie` entry",
        ),
        ("sandbox: []", "not a list"),
        ("limits: []", "not a list"),
        ("policy: []", "not a list"),
        ("cli: []", "not a list"),
        ("network: []", "not a list"),
        ("policy: {rules: [[]]}", "not a list"),
        ("verify: true", "a command in quotes"),
        ("permisions: {deny: [Bash]}", "did you mean `permissions`?"),
        ("permissions: {denny: [Bash]}", "did you mean `deny`?"),
        ("permissions: {deny: Bash}", "expected a list"),
        ("permissions: []", "expected a map"),
    ] {
        let error = ConfigLayers::default().file(text).unwrap_err().to_string();
        assert!(error.contains(advice), "{text}: {error}");
    }
}

#[test]
fn the_permissions_of_files_add_up() {
    let whole = "{permissions: {deny: [Bash], defaultMode: Plan}, adapters: {junie: {}}}";
    let config = files(&[whole, "permissions: {deny: [Write], ask: }"])
        .build()
        .unwrap();
    assert_eq!(config.permissions.lists.deny, ["Bash", "Write"]);
    assert_eq!(config.permissions.mode.unwrap().as_str(), "plan");
    assert!(config.warnings().is_empty());
}

#[test]
fn verify_is_one_command_or_a_list_and_none_is_dropped_in_silence() {
    for (later, commands, warnings) in [
        ("verify: [a, b]", &["a", "b"][..], 0),
        ("verify: b", &["b"], 1),
    ] {
        let config = files(&["verify: a", later]).build().unwrap();
        assert_eq!(config.verify, commands);
        assert_eq!(config.warnings().len(), warnings);
    }
}

#[test]
fn other_unknown_keys_only_warn() {
    let config: Config = "{theme: dark, notify: true, limits: {colour: 1}}"
        .parse()
        .unwrap();
    assert_eq!(codes(&config), ["junie_config_unknown_key"; 3]);
    assert!(
        "adapters: {codex: {sandbox: workspace}}"
            .parse::<Config>()
            .is_ok()
    );
}

#[test]
fn a_null_in_an_output_schema_stays() {
    let config = Config::from_value(&json!({"outputSchema": {"const": null}})).unwrap();
    assert_eq!(config.output_schema, Some(json!({"const": Value::Null})));
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn files_add_up_to_their_strictest_guards_in_any_order(
        layers in prop::collection::vec((prop::sample::select(SandboxMode::ALL.to_vec()), prop::sample::select(Preset::ALL.to_vec()), 0..9u32), 1..5),
    ) {
        let texts: Vec<String> = layers.iter().map(|(mode, preset, calls)| {
            format!("sandbox: {{mode: '{mode}'}}\npolicy: {{preset: {preset}}}\nlimits: {{maxToolCalls: {calls}}}")
        }).collect();
        let config = files(&texts.iter().map(String::as_str).collect::<Vec<_>>()).build().unwrap();
        prop_assert_eq!(config.sandbox.mode, layers.iter().map(|layer| layer.0).max());
        prop_assert_eq!(config.policy.preset, layers.iter().map(|layer| layer.1).max());
        prop_assert_eq!(config.limits.max_tool_calls, layers.iter().map(|layer| layer.2).min());
    }

    #[test]
    fn any_one_slip_in_a_key_refuses(guard in prop::sample::select(Config::guards().chain(["provider", "agentMode", "modelProfiles"]).collect::<Vec<_>>()), at in 0..5usize, slip in 0..3) {
        let mut letters: Vec<char> = guard.chars().collect();
        match slip {
            0 => letters.swap(at, at + 1),
            1 => drop(letters.remove(at)),
            _ => letters.insert(at, 'q'),
        }
        let key: String = letters.into_iter().collect();
        let refusal = Config::from_value(&json!({ key: true })).unwrap_err().to_string();
        let advice = format!("did you mean `{guard}`");
        prop_assert!(refusal.contains(&advice), "{}", refusal);
    }
}
