//! Every example and link in the manual. Those in Rust are doctests, and the workflows and the
//! guide have modules of their own.

use std::fs;
use std::path::{Path, PathBuf};

use junie_fixtures::{Script, ToolCall};
use serde_json::Value;
use walkdir::WalkDir;

use crate::world::{BIN, Ran, World, finish};

/// Programs that would install or build something, and so only have to be spelled right.
const STAND_INS: &str = r#"
    cargo() { [ "$1" != run ] || { while [ "$1" != -- ]; do shift; done; shift; junie-adapter "$@"; }; }
    cd() { :; }; rustup() { :; }; npm() { :; }; jq() { cat; }; git() { echo +a; }
    some-command() { echo text; }
"#;

struct Example {
    page: PathBuf,
    language: String,
    text: String,
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let entries = WalkDir::new(root).max_depth(2).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .collect()
}

/// Prose and fenced blocks take turns.
fn parts(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    text.split("\n```").map(str::to_owned).collect()
}

fn examples(language: &str) -> Vec<Example> {
    let mut found = Vec::new();
    for page in pages() {
        for block in parts(&page).iter().skip(1).step_by(2) {
            let (language, text) = block.split_once('\n').unwrap();
            found.push(Example {
                page: page.clone(),
                // rustdoc's attributes follow a comma.
                language: language.split(',').next().unwrap().to_owned(),
                text: format!("{text}\n"),
            });
        }
    }
    let known = ["sh", "console", "yaml", "json", "rust", "text"];
    for example in &found {
        assert!(known.contains(&&*example.language), "{:?}", example.page);
    }
    found.retain(|example| example.language == language);
    assert!(!found.is_empty());
    found
}

/// A project with the files that the examples name.
fn furnished() -> World {
    let script = Script::new().session().tool(ToolCall::read("junie.yaml"));
    // `undo` needs something to take back.
    let script = script.tool(ToolCall::write("notes.txt", "text"));
    let world = World::new(script.finish(r#"{"approved": true}"#));
    let mut json = examples("json").into_iter();
    let profile = json.find(|example| example.text.contains("baseUrl"));
    world.write("ollama.json", profile.unwrap().text);
    world.write("junie.yaml", "effort: low");
    world.write("settings.json", "{}");
    world.write("verdict.json", r#"{"required": ["approved"]}"#);
    world.write(
        ".vscode/mcp.json",
        r#"{"servers": {"a": {"command": "a"}}}"#,
    );
    world.write("../home/.claude.json", r#"{"mcpServers": {}}"#);
    fs::create_dir(world.path("programs")).unwrap();
    std::os::unix::fs::symlink(BIN, world.path("programs/junie-adapter")).unwrap();
    // `--verify` starts a shell of its own, which has no stand-ins.
    std::os::unix::fs::symlink("/usr/bin/true", world.path("programs/cargo")).unwrap();
    world
}

fn bash(world: &World, script: &str) -> Ran {
    let mut command = world.program("bash");
    command.args(["-eo", "pipefail", "-c", &format!("{STAND_INS}{script}")]);
    let path = std::env::var("PATH").unwrap();
    command.env(
        "PATH",
        format!("{}:{path}", world.path("programs").display()),
    );
    finish(command.env("GITHUB_TOKEN", "FAKE-token-4c1d9e"), b"")
}

#[test]
fn each_shell_example_runs() {
    for Example { page, text, .. } in examples("sh") {
        let ran = bash(&furnished(), &text);
        let lacks_sandbox =
            !junie_sandbox::is_available() && ran.stderr.contains("junie_sandbox_unavailable");
        assert!(
            ran.code == Some(0) || lacks_sandbox,
            "{page:?}\n{text}{ran:#?}"
        );
    }
}

#[test]
fn each_console_example_prints_what_it_shows() {
    let mut examples = examples("console");
    examples.retain(|example| !example.page.ends_with("guide.md"));
    for example in examples {
        let (line, shown) = example.text.split_once('\n').unwrap();
        let ran = bash(&furnished(), line.strip_prefix("$ ").unwrap());
        assert_eq!(ran.ok().stdout, shown);
    }
}

#[test]
fn each_config_is_read_without_a_warning() {
    for Example { page, text, .. } in examples("yaml").into_iter().chain(examples("json")) {
        let document: Value = serde_saphyr::from_str(&text).unwrap();
        if document.get("jobs").is_none() && document.get("baseUrl").is_none() {
            let config = junie_session::Config::from_value(&document);
            let warnings = config.as_ref().map(|config| config.warnings().len());
            assert!(matches!(warnings, Ok(0)), "{page:?}\n{text}{warnings:?}");
        }
    }
}

#[test]
fn the_hosts_lines_of_the_serve_example_run_a_turn() {
    let world = furnished();
    let mut server = crate::server::Server::spawn(&world);
    let mut talks = examples("text").into_iter();
    let talk = talks.find(|example| example.text.starts_with('←')).unwrap();
    let project = world.path("project");
    for line in talk.text.lines().filter_map(|line| line.strip_prefix("→ ")) {
        server.send(line.replace("/srv/app", project.to_str().unwrap()));
        if line.contains(r#""message""#) {
            assert_eq!(server.exit_code(), 0);
        }
    }
    assert!(server.child.wait().unwrap().success());
    assert_eq!(world.fake.runs().len(), 1);
}

/// As GitHub makes them.
fn anchors(page: &Path) -> Vec<String> {
    let prose: String = parts(page).into_iter().step_by(2).collect();
    let headings = prose.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase();
        let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
        words.replace(' ', "-").chars().filter(is_kept).collect()
    };
    headings.map(anchor).collect()
}

#[test]
fn each_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        let prose: String = parts(&page).into_iter().step_by(2).collect();
        let links = prose.split("](").skip(1);
        for link in links.filter_map(|rest| rest.split(')').next()) {
            if link.contains(':') {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                _ => page.with_file_name(file),
            };
            let has_anchor = || anchors(&target).iter().any(|known| known == anchor);
            if !target.exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
