//! `run`, `sessions` and the commands that describe the adapter.

use std::fs;

use junie_fixtures::{EDIT_STREAM, Script, stream_cases};
use serde_json::{Value, json};

use crate::world::{World, finish};

#[test]
fn a_second_run_resumes_the_first() {
    let world = World::new(Script::new());
    let first = world.run(&["run", "Remember the word heron"]).ok();
    let next = first
        .stderr
        .lines()
        .find_map(|line| line.strip_prefix("Continue: junie-adapter "))
        .unwrap();
    let args: Vec<_> = next
        .split(' ')
        .map(|word| {
            if word == "\"…\"" {
                "What word?"
            } else {
                // A path of Windows stands in quotes.
                word.trim_matches('"')
            }
        })
        .collect();
    assert!(world.run(&args).ok().stdout.contains("heron"));
    assert!(
        world
            .run(&["run", "--resume", "What word?"])
            .ok()
            .stdout
            .contains("heron")
    );

    let runs = world.fake.runs();
    assert_eq!(runs[2].flag("--session-id"), runs[0].session_id.as_deref());
    assert_eq!(world.fake.probes().len(), 1);
}

#[test]
fn resume_alone_stays_within_the_project() {
    let world = World::new(Script::new());
    world
        .run(&["run", "--resume", "go"])
        .refused("junie_session_not_found");
    world
        .run(&["run", "--resume", "--session=other", "go"])
        .refused("junie_session_not_found");
    world.write("sub/file", "");
    world.run(&["run", "Remember the word heron"]).ok();
    world
        .run(&["run", "--project=sub", "Remember the word stork"])
        .ok();
    assert!(
        world
            .run(&["run", "--resume", "What word?"])
            .ok()
            .stdout
            .contains("heron")
    );
}

#[test]
fn the_plain_view_keeps_the_answer_apart() {
    let world = World::new(Script::new().stdout(EDIT_STREAM));
    let ran = world
        .run(&[
            "run",
            "--session=it's mine",
            "--effort=high",
            "--permission-mode=plan",
            "--model=",
            "go",
            "--",
            "--max-steps=9",
        ])
        .ok();
    let is_clock = |word: &str| word.len() == 4 && word.starts_with("0:");
    let timeless: Vec<_> = ran
        .stderr
        .split(' ')
        .map(|word| if is_clock(word) { "0:00" } else { word })
        .collect();
    if cfg!(unix) {
        let shown = format!("{}--- stdout\n{}", timeless.join(" "), ran.stdout);
        insta::assert_snapshot!(world.anywhere(&shown));
    }
}

#[test]
fn control_sequences_stay_out_of_the_view() {
    let nasty = "a\x1b]0;title\x07\x1b[2Jb\r\u{9b}c";
    let ran = World::new(Script::new().session().step(nasty, nasty).finish(nasty))
        .run(&["run", "go"])
        .ok();
    assert!(
        !format!("{}{}", ran.stdout, ran.stderr).contains(['\x1b', '\x07', '\r', '\u{9b}']),
        "{ran:?}"
    );
}

#[test]
fn each_stream_case_has_its_stated_result() {
    for case in stream_cases() {
        let world = World::new(
            Script::new()
                .session_with_id(case.resume.as_deref().unwrap_or("x"))
                .finish("ok"),
        );
        if case.resume.is_some() {
            world.turn(&["go"]).ok();
        }
        world.fake.script(&Script::from_case(&case));
        let ran = world.turn(&["go"]);
        let (expect, events, name) = (&case.expect, ran.events(), &case.name);
        let messages = |holds: &str| {
            events
                .iter()
                .filter(|event| {
                    event["type"] == "message" && event["data"].to_string().contains(holds)
                })
                .count()
        };

        assert_eq!(ran.code, Some(i32::from(!expect.ok)), "{name}: {ran:#?}");
        assert_eq!(ran.codes(true).len(), usize::from(!expect.ok), "{name}");
        assert!(
            if expect.ok || expect.stored {
                world.stored_id().is_some()
            } else {
                world.stored_id() == case.resume
            },
            "{name}"
        );
        assert!(
            expect
                .code
                .iter()
                .all(|code| ran.codes(true).contains(code)),
            "{name}"
        );
        assert!(
            expect
                .warning
                .iter()
                .all(|code| ran.codes(false).contains(code)),
            "{name}"
        );
        assert!(
            expect.says.iter().all(|text| ran.stdout.contains(text)),
            "{name}"
        );
        assert!(expect.once.iter().all(|text| messages(text) == 1), "{name}");
        assert!(
            expect.absent.iter().all(|text| messages(text) == 0),
            "{name}"
        );
        assert!(
            expect
                .tools
                .iter()
                .all(|&count| messages("\"tool_use\"") == count
                    && messages("\"tool_result\"") == count),
            "{name}"
        );
        assert!(
            expect.usage.iter().all(|&count| events
                .iter()
                .filter(|event| event["type"] == "usage")
                .count()
                == count),
            "{name}"
        );
    }
}

#[test]
fn any_prompt_arrives_as_text() {
    let world = World::new(Script::new().session_with_id("x").finish("ok"));
    let words = [
        "- fix this\n- and that",
        "--json is broken",
        "-h shows nothing",
        "@notes.txt",
        "привет $(id) \"x\"",
    ];
    for prompt in words {
        world.turn(&[prompt]).ok();
    }
    let large = "word ".repeat(200_000);
    for (args, prompt) in [(&["run", "-"][..], large.as_str()), (&["run"], "--version")] {
        finish(&mut world.command(args), prompt.as_bytes()).ok();
    }
    let tasks: Vec<_> = world
        .fake
        .runs()
        .into_iter()
        .map(|run| run.task.unwrap())
        .collect();
    assert!(tasks == [&words[..], &[&large, "--version"]].concat());
}

#[test]
fn flags_and_assets_reach_junie_and_win_over_the_config() {
    let world = World::new(Script::new());
    world.write(
        "junie.yaml",
        "effort: low\nprovider: google\nreview: true\n",
    );
    world.write("rules.md", "Be brief.");
    world.write(
        "mcp.json",
        r#"{"mcpServers": {"docs": {"command": "docs-server"}}}"#,
    );
    world.write("skills/review/SKILL.md", "");
    world.write("helper.md", "");
    let mut command = world.command(&[
        "run",
        "go",
        "--effort=high",
        "--provider=openai",
        "--model=m1",
        "--permission-mode=plan",
        "--system-prompt-file=rules.md",
        "--mcp-config=mcp.json",
        "--skill=skills/review/",
        "--agent=helper.md",
        "--",
        "--verbose",
    ]);
    command
        .env("JUNIE_ADAPTER_CONFIG", "junie.yaml")
        .env("OPENAI_API_KEY", "sk-FAKE-openai")
        .env("GOOGLE_API_KEY", "FAKE-google");
    finish(&mut command, b"").ok();

    let run = &world.fake.runs()[0];
    assert_eq!(
        ["--effort", "--provider", "--model"].map(|flag| run.flag(flag).unwrap()),
        ["high", "openai", "m1"]
    );
    assert!(run.has_flag("--review") && run.has_flag("--verbose"));
    assert!(run.env.contains_key("OPENAI_API_KEY") && !run.env.contains_key("GOOGLE_API_KEY"));
    assert!(run.guidelines.as_ref().unwrap().contains("\n\nBe brief."));
    assert_eq!(
        run.mcp,
        Some(json!({"mcpServers": {"docs": {"command": "docs-server"}}}))
    );
    assert_eq!(
        (&run.skills[..], &run.agents[..]),
        (&["review".to_owned()][..], &["helper.md".to_owned()][..])
    );
}

#[test]
fn bad_input_is_refused_with_its_code_and_the_id_stays() {
    let world = World::new(Script::new());
    world.turn(&["go"]).ok();
    let id = world.stored_id();
    world.write(
        "bad.yaml",
        "adapters:\n  junie:\n    limits: {turnTimeout: soon}\n",
    );
    world.write("latin1.md", b"caf\xe9");
    world.write("servers.json", r#"{"servers": 3}"#);
    let mistakes: [&[&str]; 16] = [
        &[" "],
        &["go", "--effort=max"],
        &["go", "--provider=azure"],
        &["go", "--mode=tui"],
        &["go", "--timeout=30"],
        &["go", "--config=bad.yaml"],
        &["go", "--config=missing.yaml"],
        &["go", "--system-prompt-file=latin1.md"],
        &["go", "--mcp-config=servers.json"],
        &["go", "--skill=bad.yaml"],
        &["go", "--project=nowhere"],
        &["go", "--junie=nowhere"],
        &["go", "--", "--auth=hunter2"],
        &["go", "--", "-p", "x"],
        &["--jsno", "go"],
        &["fix", "the", "bug"],
    ];
    let mut messages = String::new();
    for args in mistakes {
        let ran = world.turn(args);
        assert_eq!(ran.code, Some(2), "{ran:?}");
        assert!(
            ran.stderr.contains("junie_usage") || ran.codes(true).len() == 1,
            "{ran:?}"
        );
        messages += &format!(
            "$ run {}\n{}\n",
            args.join(" "),
            world.anywhere(&ran.stderr)
        );
    }
    assert_eq!((world.stored_id(), world.fake.runs().len()), (id, 1));
    if cfg!(unix) {
        insta::assert_snapshot!(messages);
    }
}

#[test]
fn a_corrupt_cache_is_named_and_kept() {
    let world = World::new(Script::new());
    world.turn(&["go"]).ok();
    fs::write(world.id_file(), "{\"junieSess").unwrap();
    assert!(
        world
            .turn(&["go"])
            .refused("junie_cache_corrupt")
            .stderr
            .contains("adapter.junie.session.json")
    );
    assert_eq!(fs::read_to_string(world.id_file()).unwrap(), "{\"junieSess");
    world.run(&["sessions", "remove", "s"]).ok();
    world.turn(&["go"]).ok();
}

#[test]
fn an_oversized_record_and_a_timeout_fail_the_turn() {
    let world = World::new(
        Script::new()
            .session()
            .step("big", &"x".repeat(5000))
            .hang(),
    );
    world.write("small.yaml", "limits: {maxRecordBytes: 1000}");
    assert_eq!(
        world.turn(&["go", "--config=small.yaml"]).codes(true),
        ["junie_protocol_record_too_large"]
    );
    assert_eq!(
        world
            .turn(&["go", "--reset-settings", "--timeout=200ms"])
            .codes(true),
        ["junie_turn_timeout"]
    );
    assert_eq!(world.stored_id(), None);
}

#[test]
fn sessions_are_listed_and_removed() {
    let world = World::new(Script::new());
    let names = || -> Vec<Value> {
        let listed = world.run(&["sessions", "list", "--json"]).ok().stdout;
        listed
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()["name"].take())
            .collect()
    };
    for name in ["one", "../два"] {
        world.run(&["run", "go", "--session", name]).ok();
    }
    assert_eq!(names(), ["../два", "one"]);
    assert!(
        world
            .run(&["sessions", "list"])
            .ok()
            .stdout
            .contains("session-")
    );

    world
        .run(&["sessions", "remove", "one", "three"])
        .refused("junie_session_not_found");
    world.run(&["sessions", "remove", "../два"]).ok();
    assert_eq!(names(), ["one"]);
}

#[test]
fn prepare_prints_the_executable_or_refuses_its_version() {
    let world = World::new(Script::new());
    let path = world.fake.path().canonicalize().unwrap();
    assert_eq!(
        fs::canonicalize(world.run(&["prepare"]).ok().stdout.trim_end()).unwrap(),
        path
    );
    assert_eq!(
        world.run(&["prepare", "--json"]).ok().json()["version"],
        "26.8.10 (2651.4)"
    );

    let world = World::new(Script::new().version_line("Junie version: 26.9.7 (3110.7)"));
    let ran = world
        .run(&["prepare", "--json"])
        .refused("junie_cli_version_unsupported");
    assert_eq!(ran.json()["error"]["code"], "junie_cli_version_unsupported");
    world.write("any.yaml", "cli: {allowUnverified: true}");
    assert_eq!(
        world.turn(&["go", "--config=any.yaml"]).ok().codes(false),
        ["junie_cli_unverified"]
    );
}

#[test]
fn the_adapter_describes_itself() {
    let world = World::new(Script::new());
    let capabilities = world.run(&["capabilities"]).ok().stdout;
    let sandbox = format!("\"sandbox\": {}", junie_sandbox::is_available());
    assert!(capabilities.contains(&sandbox));
    insta::assert_snapshot!(
        "capabilities",
        capabilities.replace(&sandbox, "\"sandbox\": true")
    );
    insta::assert_snapshot!(
        "help",
        world.run(&["--help"]).ok().stdout + &world.run(&["run", "--help"]).ok().stdout
    );
    assert!(world.run(&["schema"]).ok().json()["properties"]["passEnv"].is_object());
    assert_eq!(
        world.run(&["schema", "events"]).ok().json()["oneOf"]
            .as_array()
            .unwrap()
            .len(),
        9
    );
    assert!(
        world
            .run(&["completions", "zsh"])
            .ok()
            .stdout
            .contains("(low medium high)")
    );
}
