use std::path::Path;

use junie_env::{AUTH_VARIABLES, ChildEnv, PassedVariable, Platform, SessionDir, Vars};
use junie_protocol::Provider;
use proptest::prelude::*;
use serde_json::json;

use crate::KEY;

fn build(child: &ChildEnv, platform: Platform, ambient: &[(&str, &str)]) -> Vars {
    let session = SessionDir::new("/state", "s".parse().unwrap());
    child.build(
        &Vars::new(platform, ambient.iter().copied()),
        &session,
        Path::new("/app"),
    )
}

#[test]
fn each_provider_gets_its_own_keys_only() {
    let mut ambient: Vec<_> = AUTH_VARIABLES.iter().map(|name| (*name, KEY)).collect();
    assert_eq!(ambient.len(), 15);
    ambient.push(("JUNIE_LITELLM_URL", "http://localhost:4000"));
    for (provider, expected) in [
        (None, "JUNIE_API_KEY"),
        (Some("copilot"), "JUNIE_API_KEY"),
        (
            Some("openai"),
            "JUNIE_API_KEY JUNIE_OPENAI_API_KEY OPENAI_API_KEY",
        ),
        (
            Some("anthropic"),
            "ANTHROPIC_API_KEY JUNIE_ANTHROPIC_API_KEY JUNIE_API_KEY",
        ),
        (
            Some("google"),
            "GOOGLE_API_KEY JUNIE_API_KEY JUNIE_GOOGLE_API_KEY",
        ),
        (Some("xai"), "GROK_API_KEY JUNIE_API_KEY JUNIE_GROK_API_KEY"),
        (
            Some("openrouter"),
            "JUNIE_API_KEY JUNIE_OPENROUTER_API_KEY OPENROUTER_API_KEY",
        ),
        (
            Some("litellm"),
            "JUNIE_API_KEY JUNIE_LITELLM_API_KEY JUNIE_LITELLM_URL LITELLM_API_KEY",
        ),
    ] {
        let child = ChildEnv {
            provider: provider.map(|name| name.parse::<Provider>().unwrap()),
            ..ChildEnv::default()
        };
        let vars = build(&child, Platform::Linux, &ambient);
        let names = vars
            .iter()
            .map(|(name, _)| name)
            .filter(|name| name.ends_with("_KEY") || name.ends_with("_URL"));
        assert_eq!(names.collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn a_passed_variable_cannot_smuggle_a_key() {
    let child = ChildEnv {
        pass_env: serde_json::from_value(json!(["NOTE", "JAVA_HOME"])).unwrap(),
        ..ChildEnv::default()
    };
    let vars = build(
        &child,
        Platform::Linux,
        &[
            ("GROK_API_KEY", KEY),
            ("NOTE", KEY),
            ("LANG", KEY),
            ("JAVA_HOME", "/jdk"),
        ],
    );
    assert_eq!(vars.get("JAVA_HOME"), Some("/jdk"));
    assert!(vars.iter().all(|(_, value)| !value.contains(KEY)));
}

#[test]
fn pass_env_refuses_credentials_and_owned_names() {
    let is_accepted = |name: &str| PassedVariable::try_from(name.to_owned()).is_ok();
    for name in
        "JAVA_HOME GIT_AUTHOR_NAME GIT_CONFIG_GLOBAL GRADLE_USER_HOME MAVEN_OPTS HTTPS_PROXY"
            .split(' ')
    {
        assert!(is_accepted(name), "{name}");
    }
    let refused = "GITHUB_TOKEN AWS_SECRET_ACCESS_KEY DB_PASSWORD home JUNIE_DATA XDG_DATA_HOME \
        JAVA_TOOL_OPTIONS _JAVA_OPTIONS DBUS_SESSION_BUS_ADDRESS __ONEWORKS_JUNIE_HOOKS_ACTIVE__ A=b GIT_* ";
    for name in refused.split(' ').chain(AUTH_VARIABLES.iter().copied()) {
        assert!(!is_accepted(name), "{name}");
    }
}

#[test]
fn locators_pass_by_shape_and_only_on_linux() {
    const BUS: &str = "DBUS_SESSION_BUS_ADDRESS";
    let guid = format!("unix:path=/run/bus,guid={}", "aB".repeat(16));
    let long = format!("unix:abstract={}", "a".repeat(256));
    for (name, value, passes) in [
        (BUS, "unix:path=/run/user/1/bus", true),
        (BUS, "unix:abstract=/tmp/dbus-x", true),
        (BUS, &guid, true),
        (BUS, &long, false),
        (BUS, "unix:path=/a,guid=12", false),
        (BUS, "unix:path=relative", false),
        (BUS, "unix:path=/a;tcp:host=example.com", false),
        (BUS, "unixexec:path=/bin/sh", false),
        (BUS, "unix:abstract=", false),
        ("XDG_RUNTIME_DIR", "/run/user/1", true),
        ("XDG_RUNTIME_DIR", "run", false),
        ("XDG_RUNTIME_DIR", "/run ", false),
        ("XDG_RUNTIME_DIR", "/a\nb", false),
    ] {
        let on = |platform| {
            build(&ChildEnv::default(), platform, &[(name, value)])
                .get(name)
                .is_some()
        };
        assert_eq!(
            [Platform::Linux, Platform::MacOs, Platform::Windows].map(on),
            [passes, false, false],
            "{value}"
        );
    }
}

#[test]
fn only_windows_ignores_the_case_of_names() {
    let path = |platform| {
        build(&ChildEnv::default(), platform, &[("Path", "x")])
            .get("PATH")
            .is_some()
    };
    assert_eq!(
        [Platform::Linux, Platform::Windows].map(path),
        [false, true]
    );
}

#[test]
fn an_inherited_proxy_reaches_the_jvm_without_its_password() {
    let ambient = [
        ("https_proxy", "http://me:FAKEpass@proxy.example:3128/"),
        ("NO_PROXY", ".corp.example"),
    ];
    let mut child = ChildEnv {
        pass_env: vec!["https_proxy".to_owned().try_into().unwrap()],
        ..ChildEnv::default()
    };
    let vars = build(&child, Platform::Linux, &ambient);
    assert_eq!(vars.get("https_proxy"), Some(ambient[0].1));

    child.network =
        serde_json::from_value(json!({"proxy": "inherit", "trustStore": "/my ca.jks"})).unwrap();
    let vars = build(&child, Platform::Linux, &ambient);
    assert!(vars.get("JAVA_TOOL_OPTIONS").unwrap().ends_with(
        " -Dhttps.proxyHost=proxy.example -Dhttps.proxyPort=3128 -Dhttp.proxyHost=proxy.example -Dhttp.proxyPort=3128 \
         -Dhttp.nonProxyHosts=localhost|127.*|[::1]|corp.example|*.corp.example -Djavax.net.ssl.trustStore=\"/my ca.jks\""
    ));
    assert_eq!(
        child
            .network
            .warning(&Vars::new(Platform::Linux, ambient))
            .unwrap()
            .code,
        "junie_proxy_incomplete"
    );
}

// No Windows folder can have such a name.
#[cfg(unix)]
#[test]
#[ignore = "needs java; `cargo xtask test` runs it where there is one"]
fn a_real_jvm_lives_in_the_sessions_home() {
    for state in ["/tmp/plain", "/tmp/my \"odd\" state's $HOME -Dx=y"] {
        let session = SessionDir::new(state, "s".parse().unwrap());
        let ambient = [
            ("PATH", std::env::var("PATH").unwrap()),
            ("JAVA_TOOL_OPTIONS", "-Duser.home=/real".into()),
        ];
        let vars = ChildEnv::default().build(
            &Vars::new(Platform::CURRENT, ambient),
            &session,
            Path::new("/"),
        );
        let output = std::process::Command::new("java")
            .args(["-XshowSettings:properties", "-version"])
            .env_clear()
            .envs(vars.iter())
            .output();
        let settings = String::from_utf8(output.unwrap().stderr).unwrap();
        assert!(
            settings.contains(&format!("user.home = {}\n", session.home().display())),
            "{settings}"
        );
    }
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn nothing_outside_the_allowlist_reaches_the_child(
        names in prop::collection::vec(
            "(AWS_|JUNIE_|XDG_|GIT_|__ONEWORKS_PROJECT_|JAVA_|OPENAI_|PATH_)[A-Z_]{0,12}|HOME|JUNIE_DATA|JAVA_TOOL_OPTIONS|OPENAI_API_KEY",
            0..20,
        ),
        platform in prop::sample::select(&[Platform::Linux, Platform::MacOs, Platform::Windows][..]),
    ) {
        let ambient: Vec<_> = names.iter().map(|name| (name.as_str(), "/leak")).chain([("PATH", "/bin")]).collect();
        let vars = build(&ChildEnv::default(), platform, &ambient);
        prop_assert_eq!(vars.get("PATH"), Some("/bin"));
        prop_assert!(vars.iter().all(|(_, value)| !value.contains("/leak")));
    }
}
