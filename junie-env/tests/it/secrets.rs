//! Passed secrets, weak keys, and what a sandbox changes in the variables.

use std::path::Path;

use junie_env::{ChildEnv, PassedSecret, Platform, SessionDir, Vars};
use junie_protocol::Provider;
use junie_scrub::Scrub;
use serde_json::json;

use crate::KEY;

fn linux(entries: &[(&str, &str)]) -> Vars {
    Vars::new(Platform::Linux, entries.iter().copied())
}

fn session() -> SessionDir {
    SessionDir::new("/state", "s".parse().unwrap())
}

fn build(child: &ChildEnv, ambient: &Vars) -> Vars {
    child.build(ambient, &session(), Path::new("/app"))
}

#[test]
fn pass_secrets_takes_credentials_but_no_name_that_every_session_has() {
    for name in [
        "NPM_TOKEN",
        "OPENAI_API_KEY",
        "DATABASE_URL",
        "ORG_GRADLE_PROJECT_x",
    ] {
        assert!(name.parse::<PassedSecret>().is_ok(), "{name}");
    }
    for name in [
        "HOME",
        "Path",
        "JUNIE_API_KEY",
        "JAVA_TOOL_OPTIONS",
        "A=b",
        "NPM_*",
        "",
    ] {
        assert!(name.parse::<PassedSecret>().is_err(), "{name}");
    }
}

#[test]
fn a_passed_secret_reaches_junie_but_not_a_command_without_keys() {
    let child = ChildEnv {
        pass_secrets: serde_json::from_value(json!(["NPM_TOKEN", "PIN", "UNSET"])).unwrap(),
        pass_env: serde_json::from_value(json!(["COPY", "PIN"])).unwrap(),
        extra_secrets: vec![("PROFILE_KEY".into(), "gate-FAKE-93kQ7x".into())],
        ..ChildEnv::default()
    };
    let ambient = linux(&[
        ("NPM_TOKEN", "npm-FAKE-81hZp2"),
        ("COPY", "x npm-FAKE-81hZp2"),
        ("PIN", "4711"),
        ("JUNIE_API_KEY", KEY),
        ("PATH", "/bin"),
    ]);

    let vars = build(&child, &ambient);
    assert_eq!(vars.get("NPM_TOKEN"), Some("npm-FAKE-81hZp2"));
    assert_eq!(vars.get("PROFILE_KEY"), Some("gate-FAKE-93kQ7x"));
    let bare = child.build_without_keys(&ambient, &session(), Path::new("/app"));
    assert_eq!(bare.get("PATH"), Some("/bin"));
    assert!(
        bare.iter()
            .all(|(name, value)| name != "PIN" && !value.contains("FAKE"))
    );

    let secrets = child.secrets(&ambient);
    let text = format!("npm-FAKE-81hZp2 gate-FAKE-93kQ7x {KEY} 4711 PIN=4711");
    assert_eq!(
        secrets.known.scrub(&text),
        "[REDACTED] [REDACTED] [REDACTED] 4711 PIN=[REDACTED]"
    );
    let codes: Vec<_> = secrets.warnings.iter().map(|it| &*it.code).collect();
    assert_eq!(codes, ["junie_secret_weak", "junie_secret_env_unset"]);
}

#[test]
fn a_weak_key_spoils_no_variable_and_warns_only_if_junie_gets_it() {
    let ambient = linux(&[
        ("OPENAI_API_KEY", "lm-studio"),
        ("PATH", "/opt/lm-studio/bin"),
    ]);
    let mut child = ChildEnv::default();
    assert!(child.secrets(&ambient).warnings.is_empty());

    child.provider = Some(Provider::OpenAi);
    assert_eq!(build(&child, &ambient).get("PATH"), ambient.get("PATH"));
    let probe = ambient.isolated(Path::new("/h"), Path::new("/d"), []);
    assert_eq!(probe.get("PATH"), ambient.get("PATH"));
    assert_eq!(
        child.secrets(&ambient).warnings[0].code,
        "junie_secret_weak"
    );
    assert!(
        ambient.secrets().found_in("lm-studio") && !ambient.turn_secrets().found_in("lm-studio")
    );
}

#[test]
fn a_sandbox_gets_its_own_temporary_folder_and_no_bus() {
    let ambient = linux(&[
        ("TMPDIR", "/tmp"),
        ("JUNIE_API_KEY", "perm-FAKE-0123456789"),
        ("XDG_RUNTIME_DIR", "/run/user/1"),
        ("DBUS_SESSION_BUS_ADDRESS", "unix:path=/run/user/1/bus"),
    ]);
    let child = ChildEnv {
        temp_dir: Some("/own tmp".into()),
        ..ChildEnv::default()
    };
    let vars = build(&child, &ambient);
    assert_eq!(
        ["TMPDIR", "TMP", "TEMP"].map(|name| vars.get(name)),
        [Some("/own tmp"); 3]
    );
    let options = vars.get("JAVA_TOOL_OPTIONS").unwrap();
    assert!(options.ends_with(" -Djava.io.tmpdir=\"/own tmp\""));
    assert!(vars.iter().all(|(_, value)| !value.contains("/run/user")));
}

#[test]
fn a_locale_is_added_only_where_there_is_none() {
    for (platform, given, lang) in [
        (Platform::Linux, ("LANG", ""), Some("C.UTF-8")),
        (Platform::Linux, ("LANG", "de_DE"), Some("de_DE")),
        (Platform::Linux, ("LC_ALL", "C"), None),
        (Platform::MacOs, ("TZ", "UTC"), Some("en_US.UTF-8")),
        (Platform::Windows, ("TZ", "UTC"), None),
    ] {
        let vars = build(&ChildEnv::default(), &Vars::new(platform, [given]));
        assert_eq!(vars.get("LANG"), lang, "{given:?}");
    }
}

#[test]
fn commands_get_the_proxy_without_its_password() {
    let ambient = linux(&[("HTTPS_PROXY", "http://me:FAKEpass@proxy.example:3128")]);
    let mut child = ChildEnv::default();
    let vars = build(&child, &ambient);
    assert_eq!(vars.get("https_proxy"), Some("http://proxy.example:3128"));
    child.network = serde_json::from_value(json!({"proxy": "none"})).unwrap();
    assert_eq!(build(&child, &ambient).get("HTTPS_PROXY"), None);
}
