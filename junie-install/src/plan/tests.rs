use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;

fn planned(config: Value, platform: Platform, overrides: &[(&str, &str)]) -> Result<Plan, Error> {
    let vars = overrides
        .iter()
        .map(|(name, value)| (format!("__ONEWORKS_PROJECT_ADAPTER_JUNIE_{name}__"), *value));
    plan(
        &serde_json::from_value(config).unwrap(),
        &Vars::new(platform, vars),
    )
}

fn route(config: Value, overrides: &[(&str, &str)]) -> String {
    match planned(config, Platform::Linux, overrides).unwrap() {
        Plan::Managed {
            installs: false, ..
        } => "no install".into(),
        Plan::Managed {
            managed: Managed::Npm(package),
            ..
        } => format!("{} {}", package.npm, package.spec()),
        Plan::Managed { .. } => "archive".into(),
        Plan::System(_) => "system".into(),
        Plan::Explicit(path) => path.display().to_string(),
    }
}

#[test]
fn without_a_digest_anything_but_the_pin_takes_npm() {
    for pin in [
        json!({}),
        json!({"version": "2651.4.0"}),
        json!({"version": 2651.4}),
        json!({"package": "@jetbrains/junie"}),
    ] {
        assert_eq!(route(pin, &[]), "archive");
    }
    assert_eq!(
        route(json!({"installer": "npm"}), &[]),
        "npm @jetbrains/junie@2651.4.0"
    );
    assert_eq!(
        route(json!({"version": "3110.7"}), &[]),
        "npm @jetbrains/junie@3110.7.0"
    );
    assert_eq!(
        route(json!({"package": "@a/b@1.0.0"}), &[]),
        "npm @a/b@1.0.0"
    );
    assert!(serde_json::from_value::<CliConfig>(json!({"version": 3110.1})).is_err());
}

#[test]
fn a_digest_takes_the_archive_from_jetbrains_address_or_is_refused() {
    let digest = "aB".repeat(32);
    let managed = |mut config: Value| {
        config
            .as_object_mut()
            .unwrap()
            .entry("sha256")
            .or_insert(json!(digest));
        let vars = Vars::new(Platform::Linux, [("HOME", "/")]);
        super::managed(&serde_json::from_value(config).unwrap(), &vars)
    };
    for version in ["4171.6", "4171.6.0"] {
        let expected = Managed::Archive {
            base_url: "https://github.com/JetBrains/junie/releases/download/4171.6".into(),
            build: Build::Checked {
                number: "4171.6".into(),
                sha256: "ab".repeat(32),
            },
        };
        assert_eq!(managed(json!({"version": version})).unwrap(), expected);
    }
    for config in [
        json!({"sha256": "abc"}),
        json!({"sha256": ""}),
        json!({"version": "latest"}),
        json!({"version": "../1.2.0"}),
        json!({"installer": "npm"}),
        json!({"package": "@a/b"}),
    ] {
        assert_eq!(managed(config).unwrap_err().code(), "junie_config_invalid");
    }
}

#[test]
fn every_override_wins_unless_it_is_blank() {
    let config = json!({"package": "a", "version": "1", "npmPath": "n", "source": "managed", "autoInstall": true});
    for (name, value, expected) in [
        ("INSTALL_PACKAGE", "b", "n b@1"),
        ("INSTALL_VERSION", "2", "n a@2"),
        ("NPM_PATH", "m", "m a@1"),
        ("AUTO_INSTALL", "OFF", "no install"),
        ("CLI_SOURCE", "system", "system"),
        ("CLI_SOURCE", "nonsense", "n a@1"),
        ("CLI_PATH", "/j", "/j"),
    ] {
        assert_eq!(route(config.clone(), &[(name, value)]), expected);
        assert_eq!(route(config.clone(), &[(name, " ")]), "n a@1");
    }
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn a_path_wins_if_it_is_absolute_on_its_platform(
        root in prop::sample::select(&["/", r"C:\", r"\\host\", "./", "~/", "C:"][..]),
        rest in "[a-z][a-z /]{0,8}[a-z]",
        source in "managed|system|path",
    ) {
        let path = format!("{root}{rest}");
        for (platform, roots) in [(Platform::MacOs, &["/"][..]), (Platform::Windows, &[r"C:\", r"\\host\"])] {
            let plan = planned(json!({"source": source, "path": "/other"}), platform, &[("CLI_PATH", &path)]);
            prop_assert_eq!(plan.ok(), roots.contains(&root).then(|| Plan::Explicit(path.as_str().into())));
        }
    }
}
