//! A session keeps the flags that shaped it, and knows its folder.

use std::fs;

use junie_fixtures::Script;
use serde_json::{Value, json};

use crate::server::Server;
use crate::world::{Ran, World, finish};

const WRITE: &str = "create the file `a.txt` containing `a`";

fn init(ran: &Ran) -> Value {
    ran.events()[0]["data"].clone()
}

fn preset(world: &World, args: &[&str]) -> Value {
    init(&world.turn(&[&["go"], args].concat()).ok())["preset"].take()
}

fn hosts_init(world: &World, start: Value) -> Value {
    let mut server = Server::spawn(world);
    server.start(start);
    let init = server.next()["init"].take();
    server.message(WRITE);
    assert_eq!(server.exit_code(), 0);
    server.stop();
    init
}

#[cfg(unix)]
fn git(world: &World, line: &str) {
    let mut git = world.program("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]);
    finish(git.args(line.split(' ')), b"").ok();
}

#[cfg(unix)]
fn run_in(world: &World, folder: &str, args: &[&str]) -> Ran {
    let mut command = world.command(&[&["run", "--json", "go"], args].concat());
    finish(command.current_dir(world.path(folder)), b"")
}

#[test]
fn flags_last_until_they_are_given_again_or_reset() {
    let world = World::new(Script::new());
    world.write("rules.md", "Be brief.");
    let first = [
        "--model=one",
        "--effort=low",
        "--system-prompt-file=rules.md",
    ];
    for args in [
        &[&first[..], &["--", "--max-steps=9"]].concat()[..],
        &[],
        &["--model=two"],
        &["--reset-settings", "--effort=high"],
    ] {
        world.turn(&[&["go"], args].concat()).ok();
    }
    let runs = world.fake.runs();
    let seen: Vec<_> = runs
        .iter()
        .map(|run| {
            let is_brief = run.guidelines.iter().any(|text| text.contains("Be brief."));
            let flags = ["--model", "--effort", "--max-steps"].map(|flag| run.flag(flag));
            (flags, is_brief)
        })
        .collect();
    assert_eq!(
        seen,
        [
            ([Some("one"), Some("low"), Some("9")], true),
            ([Some("one"), Some("low"), Some("9")], true),
            ([Some("two"), Some("low"), Some("9")], true),
            ([None, Some("high"), None], false),
        ]
    );
}

#[test]
fn switching_a_guard_off_lasts_one_turn() {
    let world = World::new(Script::new());
    assert_eq!(preset(&world, &[]), "guarded");
    assert_eq!(
        preset(&world, &["--permission-mode=bypassPermissions"]),
        "none"
    );
    assert_eq!(preset(&world, &[]), "guarded");
    assert_eq!(preset(&world, &["--preset=read-only"]), "read-only");
    assert_eq!(preset(&world, &["--preset=None"]), "none");
    assert_eq!(preset(&world, &[]), "read-only");
    if junie_sandbox::is_available() {
        let modes = [&["--sandbox=read-only"][..], &["--sandbox=OFF"], &[]];
        let modes =
            modes.map(|args| init(&world.turn(&[&["go"], args].concat()))["sandbox"].take());
        assert_eq!(modes, ["read-only", "off", "read-only"]);
    }
}

#[test]
fn a_check_and_a_limit_stay_until_they_are_dropped_and_a_schema_does_not() {
    let world = World::new(Script::new());
    for (guard, code, drop) in [
        ("--verify=exit 3", "junie_verify_failed", "--no-verify"),
        (
            "--max-tool-calls=0",
            "junie_tool_limit",
            "--max-tool-calls=none",
        ),
    ] {
        assert_eq!(world.turn(&[WRITE, guard]).codes(true), [code]);
        assert_eq!(world.turn(&[WRITE]).codes(true), [code]);
        world.turn(&[WRITE, drop]).ok();
        world.turn(&[WRITE]).ok();
    }
    world.write("schema.json", r#"{"type": "object"}"#);
    let with_schema = world.turn(&["go", "--output-schema=schema.json"]);
    assert_eq!(with_schema.codes(true), ["junie_output_invalid"]);
    world.turn(&["go"]).ok();
}

#[test]
fn a_plan_stays_one_until_it_is_carried_out() {
    let world = World::new(Script::new());
    let plan = world.run(&["run", "--session=s", "--permission-mode=plan", "go"]);
    let hint =
        "Carry out the plan: junie-adapter run --resume --permission-mode default --session s";
    assert!(plan.stderr.contains(hint), "{plan:#?}");
    let shown = world.run(&["sessions", "show", "s"]).ok().stdout;
    assert!(
        shown.contains("Remembers: --permission-mode plan\n"),
        "{shown}"
    );
    world.turn(&[WRITE]).ok();
    assert!(!world.in_project("a.txt").exists());
    world.turn(&[WRITE, "--permission-mode=default"]).ok();
    assert!(world.in_project("a.txt").exists());
}

#[test]
fn a_remembered_file_is_read_again_and_must_not_be_gone() {
    let world = World::new(Script::new());
    let file = world.path("home/team.yaml");
    fs::write(&file, "effort: low").unwrap();
    world.turn(&["go", "--config=../home/team.yaml"]).ok();
    fs::write(&file, "effort: high").unwrap();
    assert_eq!(init(&world.turn(&["go"]).ok())["effort"], "high");

    fs::remove_file(file).unwrap();
    world.turn(&["go"]).refused("junie_remembered_file_missing");
    world.turn(&["go", "--reset-settings"]).ok();

    let mut piped = world.command(&["run", "--session=s", "--config=-", "go"]);
    finish(&mut piped, b"policy: {preset: read-only}").ok();
    world.turn(&["go"]).refused("junie_remembered_file_missing");
}

#[test]
fn a_settings_file_that_junie_could_have_changed_must_be_named_again() {
    let profile =
        r#"{"id": "m", "baseUrl": "http://127.0.0.1:1/v1", "apiType": "OpenAICompletion"}"#;
    let servers = r#"{"mcpServers": {}}"#;
    for (flag, file, content) in [
        ("--config=team.yaml", "team.yaml", "effort: low"),
        ("--config=profiles.yaml", "m.json", profile),
        ("--model-profile=m.json", "m.json", profile),
        ("--mcp-config=mcp.json", "mcp.json", servers),
        ("--project-assets", ".junie/mcp/mcp.json", servers),
        ("--project-assets", ".junie/models/m.json", profile),
    ] {
        let world = World::new(Script::new());
        world.write("profiles.yaml", "modelProfiles: [m.json]");
        world.write(file, content);
        world.turn(&["go", flag]).ok();
        world.turn(&["go"]).ok();

        world.write(file, format!("{content}\n"));
        for _ in 0..2 {
            world.turn(&["go"]).refused("junie_remembered_file_changed");
        }
        world.turn(&["go", flag]).ok();
        world.turn(&["go"]).ok();
    }
}

#[test]
fn damaged_settings_refuse_the_turn_and_a_secret_is_never_remembered() {
    let world = World::new(Script::new());
    let verify = format!("--verify=test {}", crate::world::KEY);
    world
        .turn(&["go", &verify])
        .refused("junie_secret_in_argument");
    world.turn(&["go"]).ok();
    let file = world.path("my state/caches/adapter-junie/sessions/s/settings.json");
    fs::write(file, "{").unwrap();
    world.turn(&["go"]).refused("junie_settings_damaged");
    world.turn(&["go", "--reset-settings"]).ok();
    world.turn(&["go"]).ok();
}

#[test]
fn a_host_gets_the_remembered_guards_unless_it_names_others() {
    let world = World::new(Script::new());
    world.write(
        "team.yaml",
        "policy: {rules: [{tool: Write, decision: deny}]}",
    );
    world
        .turn(&["go", "--preset=read-only", "--config=team.yaml"])
        .ok();
    assert_eq!(hosts_init(&world, json!({}))["preset"], "read-only");
    let unguarded = json!({"policy": {"preset": "none"}});
    assert_eq!(hosts_init(&world, unguarded)["preset"], "none");
    assert!(!world.in_project("a.txt").exists(), "the rule holds too");
    assert_eq!(preset(&world, &[]), "read-only");
}

#[test]
fn a_session_that_a_host_began_read_only_stays_so() {
    let world = World::new(Script::new());
    let with_preset = |preset| json!({"config": {"policy": {"preset": preset}}});
    hosts_init(&world, with_preset("read-only"));
    assert_eq!(hosts_init(&world, json!({}))["preset"], "read-only");
    assert_eq!(preset(&world, &[]), "read-only");
    hosts_init(&world, with_preset("guarded"));
    assert_eq!(preset(&world, &[]), "guarded");
}

#[test]
fn a_session_of_format_2_stays_read_only() {
    if !junie_sandbox::is_available() {
        return junie_fixtures::skip_sandbox_test();
    }
    let world = World::new(Script::new());
    world
        .turn(&["go", "--sandbox=read-only", "--preset=none"])
        .ok();
    fs::remove_file(world.path("my state/caches/adapter-junie/sessions/s/settings.json")).unwrap();
    let init = init(&world.turn(&["go"]).ok());
    assert_eq!(
        [&init["sandbox"], &init["preset"]],
        ["read-only", "guarded"]
    );
}

// Git has not been tried under Wine.
#[cfg(unix)]
#[test]
fn a_session_runs_in_its_own_folder() {
    let world = World::new(Script::new());
    world.write("deep/er/file", "");
    git(&world, "init -q");
    git(&world, "commit -q --allow-empty -m first");
    git(&world, "worktree add -q ../other");
    let place = |ran: Ran| {
        let init = init(&ran.ok());
        world
            .anywhere(&format!("{} {}", init["uuid"], init["cwd"]))
            .replace('"', "")
    };
    run_in(&world, "project", &["--session=main"]).ok();
    run_in(&world, "other", &["--session=side"]).ok();

    assert_eq!(
        place(run_in(&world, "project/deep/er", &["--resume"])),
        "main <world>/project"
    );
    let from_afar = run_in(&world, "project", &["--session=side"]);
    assert!(
        from_afar.stderr.contains("This session works in"),
        "{from_afar:#?}"
    );
    assert_eq!(place(from_afar), "side <world>/other");

    fs::remove_dir_all(world.path("other")).unwrap();
    run_in(&world, "project", &["--session=side"]).refused("junie_project_not_found");
    run_in(&world, "project", &["--session=side", "--project=deep"]).ok();
    assert_eq!(
        place(run_in(&world, "project", &["--session=side"])),
        "side <world>/project/deep"
    );
}

#[cfg(unix)]
#[test]
fn the_printed_command_continues_the_session_from_any_folder() {
    let world = World::new(Script::new());
    let name = "it's\ta \u{1b}[0m \u{202e}é";
    let first = [
        "run",
        "--session",
        name,
        "--state-dir=../else where",
        "remember the word teal",
    ];
    let first = world.run(&first).ok();
    let line = first
        .stderr
        .lines()
        .find_map(|line| line.strip_prefix("Continue: junie-adapter"));
    let line = format!(
        "'{}'{}",
        crate::world::BIN,
        line.unwrap().replace('…', "what word")
    );
    let mut shell = world.program("bash");
    shell.args(["-c", &line]).current_dir(world.path("tmp"));
    assert!(finish(&mut shell, b"").ok().stdout.contains("teal"));
}

#[test]
fn a_missing_default_is_mentioned_once_unless_it_is_to_fail_the_turn() {
    let world = World::new(Script::new());
    let turn = |more: &[&str]| {
        let mut command = world.command(&[&["run", "--json", "--session=s", "go"], more].concat());
        finish(command.env("JUNIE_API_KEY", "short"), b"")
    };
    let is_mentioned = |ran: Ran| ran.codes(false).contains(&"junie_secret_weak".to_owned());
    assert_eq!([turn(&[]), turn(&[])].map(is_mentioned), [true, false]);
    assert_eq!(
        turn(&["--fail-on=junie_secret_weak"]).codes(true),
        ["junie_secret_weak"]
    );
}
