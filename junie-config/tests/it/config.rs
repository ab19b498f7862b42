use junie_config::Config;
use junie_protocol::Effort;
use proptest::prelude::*;
use serde_json::json;

#[test]
fn every_way_of_saving_it_gives_the_same_config() {
    let yaml = "# мой конфиг\nadapters:\n  junie:\n    effort: high # 高\n    policy:\n    cli:\n      version: 2651.4\n    configContent: {note: \"😀\", mode: no}\n";
    let json = "{\n\t\"effort\":\t\"high\",\n\t\"cli\": {\"version\": \"2651.4\"},\n\t\"configContent\": {\n\t\t\"note\": \"\\ud83d\\ude00\", \"mode\":\"no\"\n\t}\n}\n";
    for text in [
        yaml,
        json,
        &format!("{{\"junie\": {json}}}"),
        &format!("---\n{yaml}"),
    ] {
        for saved in [
            text.to_owned(),
            format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n")),
            format!("\n\n{}", text.trim()),
        ] {
            let config: Config = saved
                .parse()
                .unwrap_or_else(|error| unreachable!("{saved}: {error}"));
            assert_eq!(
                (config.effort, config.cli.version.as_deref()),
                (Some(Effort::High), Some("2651.4"))
            );
            assert_eq!(
                json!(config.config_content),
                json!({"note": "😀", "mode": "no"})
            );
            assert!(config.warnings().is_empty());
        }
    }
    for empty in ["", "# nothing\n", "adapters:\n  other: {effort: max}"] {
        assert_eq!(empty.parse::<Config>().unwrap().effort, None);
    }
}

#[test]
fn errors_give_the_path_and_never_the_value() {
    let texts = [
        "adapters: {junie: {effort: FAKE}}",
        "provider: FAKE",
        "review: FAKE",
        "cli: FAKE",
        "cli: {source: FAKE}",
        "cli: {version: 3110.10}",
        "passEnv: [PATH, FAKE_TOKEN]",
        "passEnv: FAKE",
        "network: {proxy: 'http://me:FAKE@proxy'}",
        "limits: {turnTimeout: 30}",
        "limits: {idleTimeout: 0s}",
        "limits: {maxRecordBytes: -1}",
        "policy: {rules: [{match: 'FAKE(', decision: deny}]}",
        "policy: {rules: [{tool: Bash}]}",
        "policy: {command: FAKE --strict}",
        "cli:\n\tpath: FAKE",
        "a: 'FAKE",
        "[FAKE]",
        "// FAKE\neffort: high",
        "policy: {rules: [{tool:FAKE, decision: deny}]}",
        "{policy: {onAsk: deny}, adapters: {junie: {}}}",
        "adapters: {work: {policy: {onAsk: deny}}}",
    ];
    let messages = texts
        .map(|text| text.parse::<Config>().unwrap_err().to_string())
        .join("\n");
    assert!(!messages.contains("FAKE"), "{messages}");
    insta::assert_snapshot!(messages);
}

#[test]
fn an_unknown_key_warns_but_the_hosts_own_do_not() {
    let config: Config =
        "{theme: dark, cli: {colour: red}, packageId: x, defaultModel: m, accounts: {}}"
            .parse()
            .unwrap();
    let keys: Vec<_> = config
        .warnings()
        .iter()
        .map(|warning| warning.message.split('`').nth(1).unwrap())
        .collect();
    assert_eq!(keys, ["theme", "cli.colour"]);
    let config: Config = "adapters: {codex: {effort: high}}".parse().unwrap();
    assert!(config.warnings()[0].message.contains("no `junie` entry"));
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn no_error_or_debug_output_repeats_a_value(
        key in "effort|provider|review|agentMode|cli|cli.(source|mirror|version|installer)|policy.(onAsk|command|rules)|limits.(cancelGrace|maxRecordBytes)|configContent(.a)?",
        value in "(, expected )?[`\"]?FAKE(, expected FAKE)?[`\"]?",
        in_list: bool,
    ) {
        let value = if in_list { json!([value]) } else { json!(value) };
        let document = key.rsplit('.').fold(value, |inner, key| json!({ key: inner }));
        let shown = format!("{:?}", Config::from_value(&document));
        prop_assert!(!shown.contains("FAKE"), "{}", shown);
    }
}
