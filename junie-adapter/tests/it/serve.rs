//! `serve`, with the test as its host.

use junie_fixtures::{Place, Script, basic_vars, files_containing, is_alive, wait_until};
use serde_json::{Value, json};

use crate::server::Server;
use crate::world::{KEY, World, is_about_this_system, wait};

fn tasks(world: &World) -> Vec<String> {
    world
        .fake
        .runs()
        .into_iter()
        .filter_map(|run| run.task)
        .collect()
}

#[test]
fn hello_promises_a_restricted_network_only_where_a_turn_gets_one() {
    let world = World::new(Script::new());
    let hello = world.run(&["serve"]).json();
    let guards = hello["guards"].as_array().unwrap();
    let turn = world.turn(&["--network=restricted", "go"]);
    assert_eq!(
        guards.contains(&json!("sandbox.network")),
        turn.code == Some(0),
        "{turn:#?}"
    );
}

#[test]
fn queued_messages_each_get_a_turn_in_order() {
    let world = World::new(Script::new());
    let mut server = Server::spawn(&world);
    server.start(json!({}));
    for prompt in ["Remember the word heron", " ", "What word?"] {
        server.message(prompt);
    }
    assert_eq!([server.exit_code(), server.exit_code()], [0, 2]);
    assert!(
        json!(server.turn_with(|_| Err("")))
            .to_string()
            .contains("heron")
    );
    server.stop();
}

#[test]
fn every_content_type_becomes_text() {
    let world = World::new(Script::new());
    let mut server = Server::started(&world);
    server.message(json!([
        {"type": "text", "text": " Look "},
        {"type": "text", "text": "  "},
        {"type": "image", "url": "https://example.invalid/a.png"},
        {"type": "image", "url": "data:…", "name": "b.png", "path": "/x/b.png"},
        {"type": "file", "path": "notes.md"},
        {"type": "tool_use", "id": "t1", "name": "Read", "input": {"path": "a"}},
        {"type": "tool_result", "tool_use_id": "t1", "content": [{"n": 1}]},
        {"type": "sound"},
    ]));
    assert_eq!(server.exit_code(), 0);
    insta::assert_snapshot!(tasks(&world)[0]);
    server.stop();
}

#[test]
fn bad_lines_get_an_error_and_the_server_lives_on() {
    let world = World::new(Script::new());
    let mut server = Server::spawn(&world);
    let bad = [
        format!("{{\"type\": {KEY}"),
        "[]".to_owned(),
        json!({"type": KEY}).to_string(),
        json!({"type": "start"}).to_string(),
        json!({"type": "start", "project": ".", "extraOptions": KEY}).to_string(),
        json!({"type": "start", "project": ".", "effort": "max"}).to_string(),
        json!({"type": "start", "project": ".", "mode": "direct"}).to_string(),
        json!({"type": "message"}).to_string(),
        json!({"type": "message", "content": "too early"}).to_string(),
        json!({"type": "reply", "id": 7}).to_string(),
        "x".repeat((64 << 20) + 1),
    ];
    let mut answers = String::new();
    for line in bad {
        server.send(format!("\r\n{line}"));
        let answer = server.next();
        answers += &format!("{answer}\n");
        if answer["code"] == "junie_serve_out_of_order" {
            assert_eq!(server.exit_code(), 2);
        }
    }
    insta::assert_snapshot!(answers);
    server.start(json!({}));
    server.message("go");
    assert_eq!(server.exit_code(), 0);
    server.start(json!({}));
    assert_eq!(server.next()["code"], "junie_serve_out_of_order");
    server.stop();
}

#[test]
fn the_host_supplies_keys_the_cache_and_decisions() {
    let world = World::new(Script::new());
    let mut server = Server::spawn(&world);
    server.start(json!({"calls": {"env": true, "session": true, "hooks": true}, "config": {"cli": {"path": world.fake.path()}}}));
    let env = |key: &str| {
        let mut env = json!({"HOME": world.path("home"), "JUNIE_API_KEY": key, "UNSET": null});
        basic_vars().for_each(|(name, value)| env[name] = value.into());
        env
    };
    let mut saved = Value::Null;
    let mut turn = |server: &mut Server<'_>, key: &str, prompt: &str| {
        server.message(prompt);
        server.turn_with(|call| match call["method"].as_str().unwrap() {
            "env" => Ok(env(key)),
            "loadSession" => Ok(saved.clone()),
            "saveSession" => Ok(std::mem::replace(&mut saved, call["entry"].clone())),
            _ if call["input"]["toolName"] == "Write" => Err("the plugin crashed"),
            _ => Ok(json!({"continue": true})),
        })
    };

    let first = turn(
        &mut server,
        "FAKE-first-key",
        "Create the file `out.txt` containing `x`",
    );
    let place = |is_it: fn(&Value) -> bool| first.iter().position(is_it).unwrap();
    assert!(
        place(|line| line["call"]["method"] == "saveSession")
            < place(|line| line["event"]["type"] == "stop")
    );
    assert!(!world.in_project("out.txt").exists());

    world.fake.script(
        &Script::new()
            .session()
            .echo_env("JUNIE_API_KEY", Place::Step)
            .finish("FAKE-first-key"),
    );
    assert!(
        !json!(turn(&mut server, "FAKE-second-key", "go"))
            .to_string()
            .contains("FAKE")
    );
    let runs = world.fake.runs();
    assert_eq!(runs[1].env["JUNIE_API_KEY"], "FAKE-second-key");
    assert_eq!(runs[1].flag("--session-id"), runs[0].session_id.as_deref());
    assert_eq!(
        saved,
        json!({"junieSessionId": runs[0].session_id, "title": "OneWorks:s"})
    );
    server.stop();
}

#[test]
fn an_interrupt_ends_one_turn_and_a_stop_ends_all() {
    let world = World::new(Script::new().session().hang());
    let mut server = Server::started(&world);
    server.send(json!({"type": "interrupt"}));
    for prompt in ["one", "two", "three"] {
        server.message(prompt);
    }
    for (count, order) in [(1, "interrupt"), (2, "stop")] {
        wait_until("Junie has its task", || tasks(&world).len() == count);
        server.send(json!({"type": order}));
        assert_eq!(server.exit_code(), 130);
    }
    wait(server.child).ok();
    assert_eq!(tasks(&world), ["one", "two"]);
}

#[test]
fn an_interrupt_during_the_start_reaches_the_waiting_turn() {
    let world = World::new(Script::new().slow_probe(std::time::Duration::from_millis(500)));
    let mut server = Server::spawn(&world);
    server.start(json!({}));
    server.message("one");
    server.send(json!({"type": "interrupt"}));
    server.message("two");
    assert_eq!([server.exit_code(), server.exit_code()], [130, 0]);
    assert_eq!(tasks(&world), ["two"]);
    server.stop();
}

#[test]
fn a_host_that_dies_leaves_no_junie_and_no_key() {
    let world = World::new(
        Script::new()
            .session()
            .setsid_descendant()
            .touch("ready")
            .hang(),
    );
    let mut server = Server::started(&world);
    server.message("go");
    wait_until("Junie is at work", || world.in_project("ready").exists());
    drop(server.lines);
    wait(server.child).ok();
    let run = &world.fake.runs()[0];
    assert!(!is_alive(run.pid) && !is_alive(run.descendants[0]));
    assert!(files_containing(world.path("my state"), KEY).is_empty());
}

#[test]
fn a_message_behind_a_refused_start_gets_its_exit() {
    let world = World::new(Script::new());
    let mut server = Server::spawn(&world);
    server.start(json!({"polciy": {"preset": "guarded"}}));
    server.message("go");
    let lines = server.turn_with(|_| Err("unasked for"));
    assert_eq!(
        (&lines[0]["type"], &lines[0]["code"]),
        (&json!("refused"), &json!("junie_config_invalid"))
    );
    assert!(lines[0]["message"].as_str().unwrap().contains("`policy`"));
    assert_eq!(lines.last().unwrap()["event"]["data"]["exitCode"], 2);

    for slip in [
        json!({"permisions": {}}),
        json!({"permissions": {"denny": ["Bash"]}}),
    ] {
        server.start(slip);
        assert_eq!(server.next()["type"], "refused");
    }
    assert!(world.fake.runs().is_empty());
    server.stop();
}

#[test]
fn start_is_laid_over_its_config_and_an_unknown_field_warns() {
    let world = World::new(Script::new());
    let mut server = Server::spawn(&world);
    server.start(
        json!({"config": {"review": false, "model": "the host's"}, "review": true, "colour": 1}),
    );
    server.message("go");
    let lines = server.turn_with(|_| Err("unasked for"));
    let warnings: Vec<_> = lines
        .iter()
        .filter(|line| line["event"]["type"] == "error")
        .filter(|line| !is_about_this_system(line["event"]["data"]["code"].as_str().unwrap()))
        .collect();
    assert!(warnings.len() == 1 && warnings[0].to_string().contains("`colour`"));
    let run = &world.fake.runs()[0];
    assert!(run.has_flag("--review") && run.flag("--model").is_none());
    server.stop();
}
