use std::fs;
use std::time::Duration;

use junie_fixtures::{Script, ToolCall, files_containing};
use serde_json::{Value, json};

use crate::world::{KEY, Ran, World, finish};

/// The sandbox's rows depend on the kernel, and have tests of their own.
fn portable(world: &World, ran: &Ran) -> String {
    let rows = ran.stdout.split_inclusive('\n');
    let rows = rows.filter(|row| row.split_whitespace().nth(1) != Some("sandbox"));
    let text = world.anywhere(&rows.collect::<String>());
    text.replace('\\', "/").replace("junie.exe", "junie")
}

fn with_status(ran: &Ran, status: &str) -> Vec<Value> {
    let checks = ran.json()["checks"].as_array().unwrap().clone();
    checks
        .iter()
        .filter(|check| check["status"] == status && check["name"] != "sandbox")
        .map(|check| check["name"].clone())
        .collect()
}

#[test]
fn a_sound_set_up_passes_and_nothing_is_written() {
    let world = World::new(Script::new());
    let ran = finish(
        world
            .command(&["doctor"])
            .env("GROK_API_KEY", "FAKE-grok-key"),
        b"",
    )
    .ok();
    // Without Landlock, the sandbox's `skip` widens the first column.
    insta::assert_snapshot!(portable(&world, &ran).replace("ok    ", "ok  "));
    assert!(world.fake.runs().is_empty() && !world.path("my state").exists());
}

#[test]
fn each_problem_has_its_fix_and_nothing_is_downloaded() {
    let world = World::new(Script::new());
    let mirror = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    mirror.set_nonblocking(true).unwrap();
    world.write(
        "config",
        format!(
            "theme: dark\nprovider: xai\ncli: {{source: managed, mirror: 'http://{}'}}",
            mirror.local_addr().unwrap()
        ),
    );
    let mut command = world.command(&[
        "doctor",
        "--live",
        "--config=config",
        "--state-dir=config/state",
    ]);
    let ran = finish(
        command
            .env_remove("JUNIE_API_KEY")
            .env_remove("__ONEWORKS_PROJECT_ADAPTER_JUNIE_CLI_PATH__"),
        b"",
    );
    assert!(ran.code == Some(1) && mirror.accept().is_err());
    // The cause is in the system's own words.
    let cause = tempfile::tempfile_in(world.in_project("config")).unwrap_err();
    insta::assert_snapshot!(portable(&world, &ran).replace(&cause.to_string(), "<cause>"));

    let world = World::new(Script::new().version_line("Junie version: 26.9.7 (3110.7)"));
    assert_eq!(
        with_status(&world.run(&["doctor", "--json"]), "fail"),
        ["version"]
    );
    assert_eq!(
        with_status(
            &world.run(&["doctor", "--json", "--config=missing"]),
            "fail"
        ),
        ["config"]
    );
}

#[test]
fn live_checks_pass_and_leave_only_clean_transcripts() {
    let world = World::new(Script::new());
    let ran = world
        .run(&["doctor", "--live", "--wait=10ms", "--json"])
        .ok();
    assert!(ran.stderr.contains("cost tokens"));
    let mut passed = with_status(&ran, "ok");
    assert_eq!(passed.contains(&"shell".into()), cfg!(unix));
    let can_restrict = junie_network::check_system().is_ok();
    assert_eq!(passed.contains(&"network".into()), can_restrict);
    passed.retain(|name| name != "shell" && name != "network");
    assert_eq!(
        passed[6..],
        [
            "turn", "cost", "resume", "deny", "ask", "approval", "tools", "stop", "cancel",
            "recover", "mcp", "profile", "keys"
        ]
    );
    assert!(
        world
            .run(&["replay", ran.json()["transcript"].as_str().unwrap()])
            .ok()
            .stdout
            .contains("ready")
    );
    assert!(files_containing(world.path("tmp"), KEY).is_empty());
    // On Windows, Junie's own scratch folder `junie` lies there too.
    let left = |folder| -> Vec<_> {
        let entries = fs::read_dir(world.path(folder)).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name());
        names.filter(|name| name != "junie").collect()
    };
    let left = [left("tmp"), left("project")];
    assert_eq!([left[0].len(), left[1].len()], [1, 0], "{left:?}");
}

#[test]
fn live_checks_fail_when_junie_misbehaves() {
    let faults: [(Script, &[&str]); 5] = [
        (Script::new().ignore_denials(), &["deny", "approval"]),
        (Script::new().forget_on_resume(), &["resume"]),
        (Script::new().leak_key_to("leak.txt"), &["turn", "keys"]),
        (
            Script::new().session_with_id("x").finish("ready"),
            &["resume", "deny", "ask", "approval", "cancel"],
        ),
        (Script::new().session().step("env", KEY).exit(1), &["turn"]),
    ];
    for (script, failing) in faults {
        let world = World::new(script);
        let ran = world.run(&["doctor", "--live", "--wait=10ms", "--json"]);
        assert_eq!(
            (ran.code, with_status(&ran, "fail")),
            (Some(1), failing.iter().map(|&name| name.into()).collect())
        );
        assert!(files_containing(world.path("tmp"), KEY).is_empty());
    }
    let ran = World::new(Script::new().ask_as_allow())
        .run(&["doctor", "--live", "--wait=10ms", "--json"])
        .ok();
    assert_eq!(with_status(&ran, "warn"), ["ask"]);
}

fn live_detail(script: Script, more: &[&str], name: &str) -> (String, String) {
    let world = World::new(script);
    let ran = world.run(&[&["doctor", "--live", "--json"], more].concat());
    let report = ran.json();
    let mut checks = report["checks"].as_array().unwrap().iter();
    let check = checks.rfind(|check| check["name"] == name).unwrap();
    let text = |field: &str| check[field].as_str().unwrap().to_owned();
    (text("status"), text("detail"))
}

#[test]
fn live_checks_name_a_tool_that_the_guards_would_miss() {
    for (tool, field, check, fault) in [
        ("put_file", "path", "tools", "plan mode"),
        ("Write", "where", "tools", "`path` rules"),
        ("doctor.ring_bell", "path", "mcp", "tool lists"),
    ] {
        let call = ToolCall::new(tool, json!({ field: "tools.txt" }));
        let script = Script::new().session_with_id("x").tool(call);
        let (status, detail) = live_detail(script.finish("ready"), &["--wait=1ms"], check);
        assert_eq!(status, "fail", "{detail}");
        assert!(detail.contains(tool) && detail.contains(fault), "{detail}");
    }
}

#[test]
fn live_checks_warn_of_a_stop_hook_that_never_fires() {
    let (status, detail) = live_detail(Script::new().skip_stop(), &["--wait=1ms"], "stop");
    assert!(
        status == "warn" && detail.contains("no second try"),
        "{detail}"
    );
}

#[test]
#[cfg(unix)]
fn live_checks_warn_of_a_shell_that_reads_no_start_up_file() {
    let (status, detail) = live_detail(Script::new().plain_shell(), &["--wait=1ms"], "shell");
    assert!(
        status == "warn" && detail.contains("inherit its keys"),
        "{detail}"
    );
}

#[test]
fn live_checks_fail_if_junie_does_not_wait_for_a_person() {
    let script = Script::new().abandon_hooks_after(Duration::from_secs(2));
    let (status, detail) = live_detail(script, &["--wait=1m"], "approval");
    assert_eq!(status, "fail", "{detail}");
}

#[test]
fn the_doctors_mcp_server_lists_its_tool() {
    let requests = br#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
"#;
    let world = World::new(Script::new());
    let ran = finish(&mut world.command(&["__junie-doctor-mcp"]), requests).ok();
    let lines: Vec<Value> = ran
        .stdout
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    assert_eq!(lines[0]["result"]["protocolVersion"], "2025-06-18");
    assert_eq!(lines[1]["result"]["tools"][0]["name"], "ring_bell");
}
