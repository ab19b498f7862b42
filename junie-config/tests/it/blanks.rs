//! The values that a settings form saves for a control that was only visited.

use junie_config::{Config, ConfigLayers};
use serde_json::json;

#[test]
fn a_blank_value_in_a_config_is_not_set() {
    let entry = json!({
        "outputSchema": {},
        "verify": "",
        "passEnv": ["", "JAVA_HOME"],
        "passSecrets": [" "],
        "failOn": {},
        "provider": "",
        "cli": {"path": ""},
        "policy": {"preset": "", "rules": {}, "command": [""]},
        "sandbox": {"mode": "", "write": [""]},
        "limits": {"turnTimeout": ""},
    });
    let from_host = Config::from_value(&json!({"adapters": {"junie": entry}})).unwrap();
    let from_file = ConfigLayers::default().file(&entry.to_string()).unwrap();
    for config in [from_host, from_file.build().unwrap()] {
        assert!(config.output_schema.is_none() && config.verify.is_empty());
        assert_eq!((config.pass_env.len(), config.pass_secrets.len()), (1, 0));
        assert!(config.sandbox.write.is_empty() && config.policy.command.is_empty());
        assert!(config.limits.turn_timeout.is_none() && config.warnings().is_empty());
    }
}

#[test]
fn a_blank_value_leaves_an_earlier_files_in_force() {
    let layers = ConfigLayers::default().file("limits: {turnTimeout: 1m}");
    let layers = layers.unwrap().file("limits: {turnTimeout: ''}").unwrap();
    assert!(layers.build().unwrap().limits.turn_timeout.is_some());
}

#[test]
fn a_blank_that_means_something_or_is_a_mistake_stays() {
    let entry = json!({"outputSchema": {"const": ""}, "configContent": {"a": [""]}});
    let config = Config::from_value(&entry).unwrap();
    assert_eq!(config.output_schema, Some(json!({"const": ""})));
    assert_eq!(config.config_content["a"], json!([""]));

    assert!(Config::from_value(&json!({"sandbox": ""})).is_err());
    let flag = json!({"passEnv": [""]}).as_object().cloned().unwrap();
    assert!(ConfigLayers::default().overrides(flag, &[]).is_err());
}
