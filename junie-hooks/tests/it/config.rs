//! The `policy` section: its keys, its layers and its command.

use junie_fixtures::Helper;
use junie_hooks::*;
use junie_policy::Preset;
use serde_json::{Value, json};

fn config(json: Value) -> PolicyConfig {
    serde_json::from_value(json).unwrap()
}

#[test]
fn an_unknown_key_is_refused_with_the_likely_one() {
    for (key, advice) in [
        ("rule", "did you mean `rules`?"),
        ("prest", "did you mean `preset`?"),
        ("on_ask", "did you mean `onAsk`?"),
        ("defualt", "did you mean `default`?"),
        ("xyz", "`xyz` is unknown; use one of: preset,"),
        ("perm-FAKE-0123456789-0123456789", "a key is unknown"),
    ] {
        let error = serde_json::from_value::<PolicyConfig>(json!({key: [1]}))
            .unwrap_err()
            .to_string();
        assert!(error.contains(advice) && !error.contains("FAKE"), "{error}");
    }
    let filter = serde_json::from_value::<ToolFilter>;
    assert!(
        filter(json!({"exlude": []}))
            .unwrap_err()
            .to_string()
            .contains("`exclude`")
    );
    assert!(filter(json!({"note": "for the host"})).is_ok());
}

#[test]
fn a_later_layer_weakens_nothing() {
    let rule = json!([{"decision": "deny"}]);
    let mut whole =
        config(json!({"preset": "read-only", "default": "ask", "onAsk": "deny", "rules": rule}));
    whole.add_layer(config(
        json!({"preset": "guarded", "default": "allow", "onAsk": "ask", "rules": rule}),
    ));
    assert_eq!(
        (whole.preset, whole.default, whole.on_ask, whole.rules.len()),
        (
            Some(Preset::ReadOnly),
            Some(junie_policy::Decision::Ask),
            Some(OnAsk::Deny),
            2
        )
    );
}

#[tokio::test]
async fn the_command_of_each_layer_runs_once() {
    let project = tempfile::tempdir().unwrap();
    let mut whole = PolicyConfig::default();
    for word in ["a\n", "b\n", "a\n"] {
        whole.add_layer(config(
            json!({"command": Helper::new().append("log", word).words()}),
        ));
        whole.add_layer(PolicyConfig::default());
    }
    let input = HookContext::new(&project, "s").input(HookEvent::tool_call("Read", json!({})));
    Policy::new(whole).handle(&input).await.unwrap();
    assert_eq!(
        std::fs::read_to_string(project.path().join("log")).unwrap(),
        "a\nb\n"
    );
}

#[test]
fn a_command_that_cannot_run_is_refused() {
    let project = tempfile::tempdir().unwrap();
    std::fs::write(project.path().join("plain"), "").unwrap();
    let check = |program: &str, path: &str| {
        let policy = Policy::new(config(json!({"command": [program]})));
        policy.command_env([("PATH", path)]).check(project.path())
    };
    let executable = junie_fixtures::executable();
    let folder = executable.parent().unwrap().to_str().unwrap();
    let path = std::env::join_paths(["/missing", folder]).unwrap();
    assert!(check("fake-junie", path.to_str().unwrap()).is_ok());
    assert!(check(executable.to_str().unwrap(), "").is_ok());
    for program in [
        "fake-junie",
        "./missing",
        "./plain",
        folder,
        "",
        "check --token FAKE",
    ] {
        let error = check(program, "/missing").unwrap_err();
        assert_eq!(error.code(), "junie_policy_invalid");
        assert!(!error.to_string().contains("FAKE"));
    }
}

#[tokio::test]
async fn plan_mode_denies_every_writing_tool_and_a_wildcard_is_all_that_is_special() {
    let verdict = async |policy: &Policy, tool: &str| {
        let input = HookContext::new("/", "s").input(HookEvent::tool_call(tool, json!({})));
        policy.handle(&input).await.unwrap().decision
    };
    let planning = Policy::default().plan_mode(true);
    for tool in
        "Write Edit MultiEdit apply_patch multi_edit undo_edit search_replace create".split(' ')
    {
        assert_eq!(
            verdict(&planning, tool).await,
            Some(Decision::Deny),
            "{tool}"
        );
    }
    assert_eq!(verdict(&planning, "Bash").await, None);

    let filter = serde_json::from_value(json!({"exclude": ["a.c", "(x*"]})).unwrap();
    let filtered = Policy::default().tools(filter);
    assert_eq!(verdict(&filtered, "abc").await, None);
    assert_eq!(verdict(&filtered, "(X\ny").await, Some(Decision::Deny));
}
