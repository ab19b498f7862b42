//! MCP files, skills and model profiles, from the flags to what Junie gets. All are synthetic.

use junie_fixtures::{Script, files_containing};
use serde_json::json;

use crate::world::{KEY, World, finish};

const TOKEN: &str = "ghp_FAKE0123456789abcdef";
const OLLAMA: &str = r#"{"id": "qwen", "baseUrl": "http://127.0.0.1:1/v1", "apiType": "OpenAICompletion", "apiKey": "ollama"}"#;

#[test]
fn files_of_two_dialects_add_up_and_a_passed_secret_reaches_only_its_server() {
    let world = World::new(Script::new());
    world.write("config.yaml", "passSecrets: [GH_TOKEN]");
    world.write(
        "vscode.json",
        r#"{"servers": {
            // "gone": {"command": "x"},
            "gh": {"type": "http", "url": "https://x.test", "headers": {"Authorization": "Bearer ${env:GH_TOKEN}"}},
        }}"#,
    );
    world.write(
        "more.yaml",
        format!(
            "db: {{command: db, args: [1.20, '${{UNLISTED}}'], env: {{K: {KEY}}}, trust: true}}"
        ),
    );
    let mut command = world.command(&["run", "go", "--json", "--config=config.yaml"]);
    command.args(["--mcp-config=vscode.json", "--mcp-config=more.yaml"]);
    command.env("GH_TOKEN", TOKEN).env("UNLISTED", "hidden");
    let ran = finish(&mut command, b"").ok();

    let expected = json!({"mcpServers": {
        "gh": {"url": "https://x.test", "headers": {"Authorization": format!("Bearer {TOKEN}")}},
        "db": {"command": "db", "args": ["1.20", "${UNLISTED}"], "env": {}},
    }});
    assert_eq!(world.fake.runs()[0].mcp, Some(expected));
    assert_eq!(
        ran.codes(false),
        [
            "junie_variable_not_passed",
            "junie_mcp_field_dropped",
            "junie_mcp_secret_removed"
        ]
    );
    assert!(!ran.stdout.contains(TOKEN));
    assert!(files_containing(world.path("my state"), TOKEN).is_empty());
}

#[test]
fn a_lost_field_can_fail_the_turn() {
    let world = World::new(Script::new());
    world.write("mcp.yaml", "db: {command: db, envFile: .env}");
    let ran = world.turn(&[
        "go",
        "--mcp-config=mcp.yaml",
        "--fail-on=junie_mcp_field_dropped",
    ]);
    assert_eq!(ran.code, Some(1), "{ran:#?}");
}

#[test]
fn a_servers_tool_list_is_enforced_without_any_policy() {
    let call = |tool: &str| junie_fixtures::ToolCall::new(tool, json!({}));
    let calls = ["mcp_db_query", "mcp_db_drop"].map(call);
    let script = calls
        .into_iter()
        .fold(Script::new().session(), Script::tool);
    let world = World::new(script.finish("done"));
    world.write("mcp.yaml", "db: {command: db, includeTools: [query]}");

    let events = world.turn(&["go", "--mcp-config=mcp.yaml"]).ok().events();
    let result = events.iter().find(|event| event["type"] == "result");
    let denied = result.unwrap()["data"]["denied"].as_array().unwrap();
    assert!(
        denied.len() == 1 && denied[0]["tool"] == "mcp_db_drop",
        "{denied:?}"
    );
}

#[test]
fn a_profiles_key_is_in_junies_environment_and_in_no_file() {
    let script = Script::new().session();
    let world = World::new(script.finish(&format!("It is {TOKEN}, says ollama.")));
    world.write("gateway.json", OLLAMA.replace("ollama", TOKEN));
    world.write("local.json", OLLAMA);
    let profiles = ["--model-profile=gateway.json", "--model-profile=local.json"];
    let ran = world
        .turn(&[&["go", "--model=custom:gateway"], &profiles[..]].concat())
        .ok();

    let run = &world.fake.runs()[0];
    assert_eq!(run.flag("--model"), Some("custom:gateway"));
    for (profile, key) in [("gateway", TOKEN), ("local", "ollama")] {
        let reference = run.models[profile]["apiKey"].as_str().unwrap();
        assert_eq!(run.env[reference.trim_matches(['$', '{', '}'])], key);
    }
    assert!(ran.stdout.contains("It is [REDACTED], says ollama.") && !ran.stdout.contains(TOKEN));
    assert!(files_containing(world.path("my state"), TOKEN).is_empty());
}

#[test]
fn a_profile_that_was_meant_but_not_chosen_warns() {
    let world = World::new(Script::new());
    world.write("local.json", OLLAMA);
    for (model, warns) in [
        ("default", true),
        ("local", true),
        ("custom:local", false),
        ("sonnet", false),
    ] {
        let ran = world.turn(&["go", "--model-profile=local.json", "--model", model]);
        assert_eq!(
            ran.stdout.contains("--model custom:local"),
            warns,
            "{model}"
        );
    }
}

#[test]
fn a_missing_or_broken_profile_refuses_the_turn() {
    let world = World::new(Script::new());
    let ran = world.run(&["run", "go", "--model=custom:local"]);
    assert!(
        ran.refused("junie_model_invalid")
            .stderr
            .contains("--model-profile")
    );
    world.write("local.json", &OLLAMA[..OLLAMA.len() - 1]);
    let ran = world.run(&["run", "go", "--model-profile=local.json"]);
    assert!(
        ran.refused("junie_model_profile_invalid")
            .stderr
            .contains("local.json")
    );
    assert!(world.fake.runs().is_empty());
}

#[test]
fn a_projects_own_assets_are_staged_only_on_request() {
    let world = World::new(Script::new());
    world.write(".junie/skills/review/SKILL.md", "");
    world.write(".junie/agents/helper.md", "");
    world.write(".junie/models/local.json", OLLAMA);
    world.write(
        ".junie/mcp/mcp.json",
        r#"{"mcpServers": {"db": {"command": "db"}}}"#,
    );
    world
        .turn(&["go", "--project-assets", "--model=custom:local"])
        .ok();
    world.turn(&["again", "--reset-settings"]).ok();

    let counts = world.fake.runs().into_iter().map(|run| {
        let servers = run.mcp.unwrap()["mcpServers"].as_object().unwrap().len();
        [
            run.skills.len(),
            run.agents.len(),
            run.models.len(),
            servers,
        ]
    });
    assert_eq!(counts.collect::<Vec<_>>(), [[1; 4], [0; 4]]);
}

#[test]
fn a_folder_of_skills_is_staged_one_by_one() {
    let world = World::new(Script::new());
    for file in ["all/a/SKILL.md", "all/b/SKILL.md", "none/notes.md"] {
        world.write(file, "");
    }
    let ran = world.turn(&["go", "--skill=all", "--skill=none"]).ok();
    assert_eq!(world.fake.runs()[0].skills, ["a", "b"]);
    assert_eq!(ran.codes(false), ["junie_asset_skipped"]);
}
