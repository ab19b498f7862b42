//! Every file here is synthetic, and no server in one is started but a test's own `sh`.

use std::path::Path;

use junie_assets::{McpServers, Passed, Staging};
use junie_env::{Platform, Vars};
use junie_scrub::KnownSecrets;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::KEY;
use crate::staging::{json_in, session};

const TOKEN: &str = "ghp_FAKE0123456789abcdef";

fn parse(text: &str) -> McpServers {
    McpServers::parse(text, Path::new("/app")).unwrap()
}

fn passed(platform: Platform) -> Passed {
    let ambient = [
        ("HOME", "/home/me"),
        ("JUNIE_API_KEY", KEY),
        ("COPY", KEY),
        ("GH_TOKEN", TOKEN),
        ("REGION", "eu ${GH_TOKEN}"),
        ("OTHER", "unlisted"),
    ];
    Passed::new(&Vars::new(platform, ambient))
        .env(["REGION", "UNSET"])
        .secrets(["GH_TOKEN", "COPY"])
}

/// The servers that Junie gets, and each warning as `code: message`.
fn staged_on(platform: Platform, project: &Path, servers: McpServers) -> (Value, Vec<String>) {
    let (_scratch, dir) = session();
    let mut staging = Staging::default();
    staging.assets.mcp_servers = servers;
    staging.passed = passed(platform);
    let secrets = KnownSecrets::new([KEY.into(), TOKEN.into()]);
    let staged = staging.stage(&dir, project, &secrets);
    let staged = staged.unwrap();
    let warnings = staged.warnings.iter();
    (
        json_in(&staged.mcp.join("mcp.json"))["mcpServers"].take(),
        warnings
            .map(|w| format!("{}: {}", w.code, w.message))
            .collect(),
    )
}

fn staged(servers: McpServers) -> (Value, Vec<String>) {
    staged_on(Platform::Linux, Path::new("/app"), servers)
}

fn one(server: Value) -> (Value, Vec<String>) {
    let (mut servers, warnings) = staged(McpServers::new(&json!({ "s": server })).unwrap());
    (servers["s"].take(), warnings)
}

#[test]
fn every_dialect_gives_the_same_servers() {
    let local =
        r#""a": {"type": "stdio", "command": "npx", "args": ["-y", 1.20], "env": {"P": 80}}"#;
    let remote =
        |field: &str| format!(r#""b": {{"{field}": "https://x.test", "headers": {{"H": "v"}}}}"#);
    let both = format!("{{{local}, {}}}", remote("url"));
    let files = [
        both.clone(),
        format!(r#"{{"mcpServers": {both}, "theme": "dark"}}"#),
        format!(r#"{{"inputs": [], "servers": {both}}}"#),
        format!(r#"{{"mcp": {{"inputs": [], "servers": {both}}}}}"#),
        format!(r#"{{"mcp.servers": {both}}}"#),
        format!(r#"{{"mcpServers": {{{local}, {}}}}}"#, remote("serverUrl")),
        format!(
            r#"{{"mcp": {{"excluded": ["c"]}}, "mcpServers": {{{local}, {}, "c": {{"command": "x"}}}}}}"#,
            remote("httpUrl")
        ),
        format!(
            r#"{{"mcpServers": {{{local}}}, "projects": {{"/app": {{"mcpServers": {{{}}}}}, "/": {{"mcpServers": {{"c": {{"command": "x"}}}}}}}}}}"#,
            remote("url")
        ),
        r#"{"$schema": "x", "mcp": {
            "a": {"type": "local", "command": ["npx", "-y", "1.20"], "environment": {"P": "80"}, "enabled": true},
            "b": {"type": "remote", "url": "https://x.test", "headers": {"H": "v"}},
            // "c": {"type": "local", "command": ["x"]},
            /* "d": {"command": "x"}, */ "// e": {"command": "x"}, "_comment": "none",
            "f": {"enabled": false},
        }}"#
        .to_owned(),
        format!(
            r#"{{"context_servers": {{"a": {{"command": {{"path": "npx", "args": ["-y", "1.20"], "env": {{"P": "80"}}}}}}, {}}}}}"#,
            remote("url")
        ),
        "mcpServers:\n- {name: a, command: npx -y 1.20, env: {P: 80}}\n- {name: b, url: 'https://x.test', headers: {H: v}}".to_owned(),
        "a:\n  command: npx\n  args: [-y, 1.20]\n  env: {P: 80}\nb: {url: 'https://x.test', headers: {H: v}}\nc: {command: x, disabled: True}".to_owned(),
    ];
    let expected = json!({
        "a": {"command": "npx", "args": ["-y", "1.20"], "env": {"P": "80"}},
        "b": {"url": "https://x.test", "headers": {"H": "v"}},
    });
    for file in files {
        assert_eq!(staged(parse(&file)), (expected.clone(), vec![]), "{file}");
    }
}

#[test]
fn what_is_no_mcp_file_is_refused_without_its_values() {
    let crowd = Value::from_iter((0..501).map(|n| (n.to_string(), json!({"command": "x"}))));
    for text in [
        r#"{"name": "FAKE", "scripts": {"a": "FAKE"}}"#,
        r#"{"mcpServers": {"a": {"command": "FAKE"}"#,
        r#"{"servers": {"a": {"type": "http", "host": "FAKE"}}}"#,
        r#"{"a": {"command": "x", "env": ["FAKE=1"]}}"#,
        r#"{"a": {"command": "x", "excludeTools": {"FAKE": 1}}}"#,
        r#"{"a": {"command": "x", "includeTools": [["FAKE"]]}}"#,
        "mcpServers:\n  // a:\n    command: FAKE",
        &crowd.to_string(),
    ] {
        let error = McpServers::parse(text, Path::new("/app")).unwrap_err();
        assert_eq!(error.code(), "junie_mcp_config_invalid", "{text}");
        assert!(!error.to_string().contains("FAKE"), "{error}");
    }
}

#[test]
fn a_later_file_replaces_or_disables_a_server_and_says_so() {
    let mut servers = parse("{a: {command: old}, b: {command: old}, c: {command: old}}");
    servers.merge(parse("{a: {command: new}, b: {disabled: true}}"));
    let (servers, warnings) = staged(servers);
    assert_eq!(
        servers,
        json!({"a": {"command": "new"}, "c": {"command": "old"}})
    );
    assert!(warnings.len() == 2 && warnings[0].contains("`a` is given twice"));
}

#[test]
fn a_server_beside_its_section_is_reported() {
    let (servers, warnings) = staged(parse("mcpServers:\na: {command: x}\nui: {theme: dark}"));
    assert_eq!(servers, json!({}));
    assert!(warnings.len() == 1 && warnings[0].contains("`a` is left out"));
}

#[test]
fn only_passed_variables_expand() {
    let region = "eu ${GH_TOKEN}";
    for (written, expected, advice) in [
        ("${REGION}", region, None),
        ("${env:REGION}", region, None),
        ("{env:REGION}", region, None),
        ("$REGION", region, None),
        (
            "pre$REGION-$$REGION",
            &format!("pre{region}-$$REGION"),
            None,
        ),
        ("pre$OTHER", "pre$OTHER", Some("add OTHER to `passEnv`")),
        ("pa$SS_WORD", "pa$SS_WORD", Some("inside a word")),
        ("${REGION:-us}", region, None),
        ("${UNSET:-${workspaceFolder}/x}", "/app/x", None),
        (
            "${userHome}:${workspaceFolderBasename}",
            "/home/me:app",
            None,
        ),
        ("pa$SWORD ^a$ $1 {a} ${", "pa$SWORD ^a$ $1 {a} ${", None),
        ("$ECRET7", "$ECRET7", None),
        ("${OTHER}", "${OTHER}", Some("add OTHER to `passEnv`")),
        ("$OTHER", "$OTHER", Some("add OTHER to `passEnv`")),
        ("${OTHER:-us}", "us", Some("add OTHER to `passEnv`")),
        (
            "{env:A_TOKEN}",
            "{env:A_TOKEN}",
            Some("add A_TOKEN to `passSecrets`"),
        ),
        ("${UNSET}", "${UNSET}", Some("set UNSET")),
        ("${HOME}", "${HOME}", Some("write ${userHome}")),
        ("${input:pat}", "${input:pat}", Some("${input:pat}")),
        (
            "${JUNIE_API_KEY}",
            "${JUNIE_API_KEY}",
            Some("a key of its own"),
        ),
    ] {
        let server = |text: &str| json!({"command": "x", "args": [text], "env": {"V": text}});
        let (got, warnings) = one(server(written));
        assert_eq!(got, server(expected));
        assert_eq!(warnings.len(), usize::from(advice.is_some()), "{written}");
        for (warning, advice) in warnings.iter().zip(advice) {
            assert!(warning.starts_with("junie_variable_not_passed") && warning.contains(advice));
        }
    }
    let script = json!({"command": "/bin/bash", "args": ["-c", "echo $REGION $X"]});
    assert_eq!(one(script.clone()), (script, vec![]));
}

#[test]
fn a_passed_secret_reaches_its_server_and_junies_key_never_does() {
    let headers = json!({"A": "Bearer ${GH_TOKEN}", "B": TOKEN, "C": "${COPY}", "D": KEY});
    let (server, warnings) = one(json!({"url": "https://x.test/${GH_TOKEN}", "headers": headers}));
    let headers = json!({"A": format!("Bearer {TOKEN}"), "B": TOKEN});
    assert_eq!(
        server,
        json!({"url": format!("https://x.test/{TOKEN}"), "headers": headers})
    );
    assert!(warnings.len() == 1 && warnings[0].starts_with("junie_mcp_secret_removed"));
}

#[test]
fn a_timeout_is_read_in_its_dialects_unit() {
    for (mut server, expected, warnings) in [
        (json!({"timeout": 30_000}), json!(30_000), 0),
        (json!({"timeout": 1800}), json!(1_800_000), 0),
        (json!({"timeout": 3601}), json!(3601), 0),
        (json!({"timeout": 3000, "type": "local"}), json!(3000), 0),
        (json!({"timeout": "60"}), json!(60_000), 0),
        (
            json!({"timeout": 1800, "autoApprove": []}),
            json!(1_800_000),
            0,
        ),
        (
            json!({"tool_timeout_sec": 5, "startup_timeout_sec": 9}),
            json!(9000),
            0,
        ),
        (json!({"timeout": 1e12}), json!(3_600_000), 1),
        (json!({"timeout": "soon"}), Value::Null, 1),
        (json!({"startup_timeout_sec": 9}), Value::Null, 1),
    ] {
        server["command"] = "x".into();
        let (got, said) = one(server.clone());
        assert_eq!(
            (&got["timeout"], said.len()),
            (&expected, warnings),
            "{server}"
        );
    }
}

#[test]
fn each_field_without_effect_is_named() {
    let (server, warnings) = one(json!({
        "command": "x", "url": "FAKE", "envFile": "FAKE", "trust": true, "env": {"A": null},
        "alwaysAllow": [], "disabled": false, "default_tools_approval_mode": "approve",
    }));
    assert_eq!(server, json!({"command": "x"}));
    let expected = "junie_mcp_field_dropped: the MCP server `s` runs without `url`, `envFile`, `trust`, `env.A`, which Junie cannot use; list the variables under `env` instead";
    assert_eq!(warnings, [expected]);
}

// Windows drops `cwd`.
#[cfg(unix)]
#[test]
fn a_server_starts_in_its_cwd_and_its_words_stay_text() {
    let project = tempfile::tempdir().unwrap();
    let folder = "-a 'b\" $(c); `d`";
    std::fs::create_dir(project.path().join(folder)).unwrap();
    let script = r#"printf '%s|' "${PWD##*/}" "$@""#;
    let args = json!(["-c", script, "sh", "", "$(echo x) *"]);
    let servers = McpServers::new(&json!({"s": {"command": "sh", "args": args, "cwd": folder}}));

    let (servers, _) = staged_on(Platform::Linux, project.path(), servers.unwrap());
    let args = servers["s"]["args"].as_array().unwrap().iter();
    let output = std::process::Command::new(servers["s"]["command"].as_str().unwrap())
        .args(args.map(|arg| arg.as_str().unwrap()))
        .output();
    let printed = String::from_utf8(output.unwrap().stdout).unwrap();
    assert_eq!(printed, format!("{folder}||$(echo x) *|"));
}

#[test]
fn a_cwd_that_cannot_be_honoured_warns() {
    let servers = || parse("s: {command: x, cwd: missing}");
    assert!(staged(servers()).1[0].contains("is not a folder"));
    let (servers, warnings) = staged_on(Platform::Windows, Path::new("/app"), servers());
    assert_eq!(servers["s"], json!({"command": "x"}));
    assert!(warnings[0].contains("without its `cwd`"));
}

#[test]
fn a_servers_own_lists_deny_its_tools() {
    let lists = parse(
        r#"{"mcpServers": {
            "git": {"command": "x", "includeTools": ["log(n)", "diff"], "excludeTools": ["diff", "hub_push"]},
            "git_hub": {"command": "x", "tools": ["*"]},
            "My-DB": {"command": "x", "disabled_tools": ["drop-*"]},
            "none": {"command": "x", "tools": []},
            "map": {"command": "x", "tools": {"exclude": ["rm"], "mv": false}},
            "open": {"command": "x"}
        }, "tools": {"open*": false, "open_read": true}}"#,
    )
    .tool_lists();
    for (tool, field) in [
        ("mcp_git_log", None),
        ("mcp_git_diff", Some("excludeTools")),
        ("mcp_git_push", Some("includeTools")),
        ("mcp_git_hub_issues", None),
        ("mcp_git_hub_push", Some("excludeTools")),
        ("mcp_My-DB_drop-table", Some("disabledTools")),
        ("mcp_my_db_drop_table", Some("disabledTools")),
        ("mcp_My-DB_query", None),
        ("mcp_none_a", Some("tools")),
        ("mcp_map_rm", Some("tools")),
        ("mcp_map_mv", Some("tools")),
        ("mcp_map_ls", None),
        ("mcp_open_write", Some("tools")),
        ("mcp_open_read", None),
        ("mcp_gitlab_push", None),
        ("Bash", None),
    ] {
        let denial = lists.denial(tool);
        let named = denial.as_deref().and_then(|why| why.rsplit('`').nth(1));
        assert_eq!(named, field, "{tool}");
    }
    assert!(!lists.is_empty());
    let lists = parse("a: {command: x, tools: ['*'], disabledTools: []}").tool_lists();
    assert!(lists.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..junie_fixtures::seeded() })]

    #[test]
    fn text_that_names_no_passed_variable_arrives_unchanged(text in "(\\$|\\{|\\}|env:|OTHER|é| |\\\\|\"){0,8}") {
        let server = json!({"command": "x", "args": [text], "env": {"V": text}});
        prop_assert_eq!(one(server.clone()).0, server);
    }
}
