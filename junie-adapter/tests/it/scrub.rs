use junie_fixtures::Script;
use serde_json::json;

use crate::world::{KEY, Ran, World, finish};

fn scrub(world: &World, args: &[&str], input: &str) -> Ran {
    finish(
        world
            .command(&[&["scrub"], args].concat())
            .env("OTHER", "FAKE-other-value"),
        input.as_bytes(),
    )
}

#[test]
fn json_loses_secrets_and_the_report_names_no_value() {
    let world = World::new(Script::new());
    let input = json!({"maxTokens": 4096, "secretKey": "FAKE-unknown", "note": format!("use {KEY}"), "x": ["FAKE-other-value"]});
    let ran = scrub(
        &world,
        &["--format=json", "--report", "--secret-env=OTHER"],
        &input.to_string(),
    )
    .ok();
    assert_eq!(
        ran.json(),
        json!({"maxTokens": 4096, "note": "use [REDACTED]", "x": ["[REDACTED]"]})
    );
    assert_eq!(
        ran.stderr,
        "/secretKey\tcredential-name\n/note\tknown-value\n/x/0\tknown-value\n"
    );
}

#[test]
fn clean_input_comes_back_byte_for_byte() {
    let world = World::new(Script::new());
    let clean = "{ \"b\": 1.50,\r\n  \"a\": 12345678901234567890123 }\n";
    for format in ["--format=json", "--format=text"] {
        assert_eq!(scrub(&world, &[format], clean).ok().stdout, clean);
    }
}

#[test]
fn what_cannot_be_scrubbed_gives_no_output() {
    let world = World::new(Script::new());
    let refusals = [
        scrub(&world, &["--format=json"], &format!("{{\"a\": {KEY}"))
            .refused("junie_scrub_invalid_json"),
        scrub(&world, &["--format=task-cache"], "[]").refused("junie_scrub_invalid_task_cache"),
        scrub(
            &world,
            &["--format=text", "--secret-env=FAKE-other-value"],
            "x",
        )
        .refused("junie_secret_env_unset"),
    ];
    assert!(
        refusals
            .iter()
            .all(|ran| ran.stdout.is_empty() && !ran.stderr.contains("FAKE")),
        "{refusals:?}"
    );
}

#[test]
fn the_task_cache_follows_package_roots() {
    let world = World::new(Script::new());
    world.write(
        "vendor/ours/package.json",
        "\u{feff}{\"name\": \"adapter-junie\"}",
    );
    world.write("vendor/theirs/package.json", r#"{"name": "adapter-codex"}"#);
    let entry = |root: &str| json!({"packageId": root, "configContent": {"byok": {"openai": "FAKE-value"}}});
    let cache = json!({
        "cwd": world.path("project"),
        "env": {"PATH": "/bin", "OPENAI_API_KEY": "FAKE-openai-key", "ECHO": "FAKE-openai-key"},
        "configs": [{"adapters": {"work": entry("./vendor/ours"), "junie": entry("./vendor/theirs")}}],
    });
    let scrubbed = scrub(&world, &["--format=task-cache"], &cache.to_string())
        .ok()
        .json();
    let adapters = &scrubbed["configs"][0]["adapters"];
    assert_eq!(
        scrubbed["env"],
        json!({"PATH": "/bin", "ECHO": "[REDACTED]"})
    );
    assert_eq!(
        (&adapters["work"]["configContent"], &adapters["junie"]),
        (&json!({"byok": {}}), &entry("./vendor/theirs"))
    );
}
