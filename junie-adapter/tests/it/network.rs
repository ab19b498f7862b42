//! Turns with a restricted network. Every server and socket here is the test's own, on loopback.

use std::fs;
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::time::Duration;

use junie_fixtures::{Script, ToolCall};
use serde_json::{Value, json};

use crate::server::Server;
use crate::world::{KEY, Ran, World, finish};

const RESTRICTED: &str = "--network=restricted";
const DENIED: &str = "junie_network_denied";

/// `direct PORT` and `proxied HOST:PORT` succeed if the server says hello.
const FUNCTIONS: &str = r#"
    direct() { grep -q hello < /dev/tcp/127.0.0.1/$1; }
    proxied() (
        exec 3<> /dev/tcp/127.0.0.1/${HTTPS_PROXY##*:}
        printf 'CONNECT %s HTTP/1.1\r\n\r\n' $1 >&3; grep -q hello <&3
    )
    unix() { node -e 'net.connect(process.argv[1]).on("connect", () => process.exit())' $1; }
"#;

/// The port of a server that says hello to everyone.
fn server() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.write_all(b"hello");
        }
    });
    port
}

/// Its Junie runs each line, and notes in the project whether it worked.
fn world(lines: &[String]) -> World {
    let steps = lines
        .iter()
        .map(|line| format!("if {line}; then echo open; else echo closed; fi\n"));
    let call = ToolCall::bash("bash try.sh > results");
    let world = World::new(Script::new().session().tool(call).finish("Done."));
    world.write("try.sh", format!("{FUNCTIONS}{}", String::from_iter(steps)));
    world
}

fn results(world: &World) -> Vec<String> {
    let results = fs::read_to_string(world.in_project("results")).unwrap();
    results.lines().map(str::to_owned).collect()
}

fn denied(ran: &Ran) -> Vec<Value> {
    let result = ran
        .events()
        .into_iter()
        .find(|event| event["type"] == "result");
    result.unwrap()["data"]["denied"]
        .as_array()
        .cloned()
        .unwrap_or_default()
}

fn warnings(ran: &Ran) -> Vec<String> {
    let events = ran.events().into_iter();
    let warnings = events.filter(|event| event["data"]["code"] == DENIED);
    warnings
        .map(|event| event["data"]["message"].as_str().unwrap().to_owned())
        .collect()
}

fn put(world: &World, name: &str, content: impl AsRef<[u8]>) -> String {
    let file = world.path(name);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, content).unwrap();
    file.display().to_string()
}

#[test]
fn a_blocked_host_warns_once_with_the_flag_that_allows_it() {
    let (open, closed) = (server(), server());
    let lines = [open, closed].map(|port| {
        [
            format!("direct {port}"),
            format!("proxied localhost:{port}"),
        ]
    });
    let world = world(lines.as_flattened());
    let ran = world
        .turn(&[RESTRICTED, &format!("--allow-host=localhost:{open}"), "go"])
        .ok();

    assert_eq!(results(&world), ["open", "open", "closed", "closed"]);
    let expected = format!(
        "blocked a connection to 127.0.0.1:{closed}: the network is restricted; to allow it, use \
         --allow-host 127.0.0.1:{closed}, or `sandbox.allowHosts` in the config"
    );
    assert_eq!(warnings(&ran), [expected]);
    let [call] = &denied(&ran)[..] else {
        panic!("{ran:#?}")
    };
    assert_eq!(
        [&call["tool"], &call["summary"]],
        ["Network", &format!("127.0.0.1:{closed}")]
    );

    let ran = world.turn(&[RESTRICTED, "--fail-on", DENIED, "go"]);
    assert_eq!(ran.codes(true), [DENIED]);
}

#[test]
fn the_network_is_open_by_default_and_an_allowed_host_alone_warns_of_that() {
    let world = world(&[format!("direct {}", server())]);
    let ran = world.turn(&["--allow-host=docs.example.org", "go"]).ok();
    assert_eq!(results(&world), ["open"]);
    assert_eq!(ran.codes(false), ["junie_config_key_dropped"]);
}

#[test]
fn a_session_stays_restricted_and_a_flag_opens_one_turn() {
    let world = world(&[format!("direct {}", server())]);
    for (flags, result) in [
        (&[RESTRICTED, "--preset=none"][..], "closed"),
        (&[], "closed"),
        (&["--network=open"], "open"),
        (&["--permission-mode=bypassPermissions"], "closed"),
    ] {
        world.turn(&[flags, &["go"]].concat()).ok();
        assert_eq!(results(&world), [result], "{flags:?}");
    }

    let mut host = Server::started(&world);
    host.message("go");
    let lines = host.turn_with(|_| unreachable!());
    host.stop();
    assert_eq!(lines[0]["event"]["data"]["network"], "restricted");
    assert_eq!(results(&world), ["closed"]);
}

#[test]
fn a_later_file_adds_hosts_but_cannot_open_the_network() {
    let ports = [server(), server(), server()];
    let world = world(&ports.map(|port| format!("direct {port}")));
    let file = |name, mode, port| {
        let config = format!("sandbox: {{network: {mode}, allowHosts: ['localhost:{port}']}}");
        format!("--config={}", put(&world, name, config))
    };
    let files = [
        file(
            "home/.config/junie-adapter/config.yaml",
            "Restricted",
            ports[0],
        ),
        file("home/b.yaml", "open", ports[1]),
    ];
    let ran = world.turn(&[&files[1], "go"]).ok();
    assert_eq!(results(&world), ["open", "open", "closed"]);
    assert!(
        ran.codes(false)
            .contains(&"junie_config_key_dropped".to_owned())
    );
}

#[test]
fn what_the_user_has_set_up_is_open_and_what_the_project_names_is_not() {
    let ports = [(); 8].map(|()| server());
    let [
        gateway,
        profile,
        mcp,
        registry,
        unused,
        project_registry,
        project_mcp,
        from_npx,
    ] = ports;
    let world = world(&ports.map(|port| format!("direct {port}")));
    let url = |port| format!("http://localhost:{port}/v1");
    let model =
        |port| json!({"id": "m", "baseUrl": url(port), "apiType": "OpenAICompletion"}).to_string();
    let servers = |name: &str, port| json!({"mcpServers": {name: {"url": url(port)}}}).to_string();
    put(&world, "home/.npmrc", format!("registry={}", url(registry)));
    world.write("package.json", "{}");
    world.write(".npmrc", format!("registry={}", url(project_registry)));
    world.write(".junie/mcp/mcp.json", servers("theirs", project_mcp));

    let mut turn = world.command(&["run", "--json", RESTRICTED, "--project-assets", "go"]);
    turn.args(["--provider=litellm", "--model=custom:a"])
        .args([
            "--model-profile",
            &put(&world, "home/a.json", model(profile)),
        ])
        .args([
            "--model-profile",
            &put(&world, "home/b.json", model(unused)),
        ])
        .args([
            "--mcp-config",
            &put(&world, "home/mcp.json", servers("mine", mcp)),
        ])
        .env("JUNIE_LITELLM_URL", url(gateway))
        .envs([
            ("npm_config_user_agent", "npm".to_owned()),
            ("npm_config_registry", url(from_npx)),
        ]);
    finish(&mut turn, b"").ok();
    assert_eq!(results(&world), [["open"; 4], ["closed"; 4]].concat());
}

#[test]
fn only_the_named_sockets_are_open() {
    let world = world(&[
        "unix ../home/open".to_owned(),
        "unix ../home/closed".to_owned(),
    ]);
    let _servers =
        ["home/open", "home/closed"].map(|name| UnixListener::bind(world.path(name)).unwrap());
    let config = put(
        &world,
        "home/c.yaml",
        "sandbox: {network: restricted, allowSockets: [~/open]}",
    );
    let ran = world.turn(&["--config", &config, "go"]).ok();
    assert_eq!(results(&world), ["open", "closed"]);
    assert_eq!(
        world.anywhere(&warnings(&ran).concat()),
        "blocked a connection to <world>/home/closed: the socket belongs to another program; to \
         allow it, use `sandbox.allowSockets` in the config"
    );

    // Junie could have made this link.
    std::os::unix::fs::symlink(world.path("home/closed"), world.in_project("app.sock")).unwrap();
    put(
        &world,
        "home/c.yaml",
        "sandbox: {network: restricted, allowSockets: [app.sock]}",
    );
    assert_eq!(
        world.turn(&["--config", &config, "go"]).codes(true),
        ["junie_sandbox_unavailable"]
    );
}

#[test]
fn verify_is_restricted_too() {
    let (world, port) = (world(&[]), server());
    let verify = format!("--verify=bash -c '! : < /dev/tcp/127.0.0.1/{port}'");
    assert_eq!(
        denied(&world.turn(&[RESTRICTED, &verify, "go"]).ok()).len(),
        1
    );
}

#[test]
fn the_users_proxy_and_its_password_stay_out_of_reach() {
    let proxy = server();
    let world = world(&[format!("direct {proxy}"), format!("proxied {KEY}.test:443")]);
    let mut turn = world.command(&["run", "--json", RESTRICTED, "go"]);
    turn.env(
        "HTTPS_PROXY",
        format!("http://me:hunter2@127.0.0.1:{proxy}"),
    )
    .env("NO_PROXY", "corp.test");
    let ran = finish(&mut turn, b"").ok();

    assert_eq!(results(&world), ["closed", "closed"]);
    assert_eq!(ran.codes(false), [DENIED, DENIED]);
    assert!(!ran.stdout.to_lowercase().contains(&KEY.to_lowercase()));
    let env = &world.fake.runs()[0].env;
    let own_port = env["HTTPS_PROXY"].rsplit(':').next().unwrap();
    assert!(env["JAVA_TOOL_OPTIONS"].contains(&format!("-Dhttps.proxyPort={own_port}")));
    assert_eq!(env["NO_PROXY"], "localhost,127.0.0.1,::1");
    assert!(!format!("{env:?}").contains("hunter2"));
}

#[test]
fn a_restriction_that_cannot_hold_refuses_the_turn() {
    let world = world(&[]);
    let refusal = |args: &[&str], proxy: &str| {
        let mut turn = world.command(&[&["run", RESTRICTED, "go"], args].concat());
        let ran = finish(turn.env("HTTPS_PROXY", proxy), b"");
        assert_eq!(ran.code, Some(2), "{ran:#?}");
        ran.stderr
    };
    let refusals = [
        refusal(&["--sandbox=off"], ""),
        refusal(&["--allow-host=*"], ""),
        refusal(&["--allow-host=https://me:hunter2@example.org/a"], ""),
        refusal(&[], "https://127.0.0.1:1"),
    ]
    .concat();
    insta::assert_snapshot!(refusals);
    assert!(world.fake.runs().is_empty());
}

#[test]
fn a_daemon_that_is_kept_reaches_nothing() {
    let port = server();
    let later = format!(
        "until [ -e go ]; do sleep 0.02; done; direct {port}; echo $? > part; mv part status"
    );
    let world = world(&[
        format!("direct {port}"),
        format!("({later}) > /dev/null 2>&1 & true"),
    ]);
    world
        .turn(&[
            RESTRICTED,
            &format!("--allow-host=localhost:{port}"),
            "--keep-daemons",
            "go",
        ])
        .ok();
    assert_eq!(results(&world), ["open", "open"]);

    world.write("go", "");
    let status = (0..3000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        fs::read_to_string(world.in_project("status")).ok()
    });
    assert_eq!(status.as_deref(), Some("1\n"));
}

#[test]
fn a_host_is_asked_once_and_an_answer_for_the_session_lasts() {
    let [always, once, never] = [server(), server(), server()];
    let world = world(
        &[always, always, once, once, never, never].map(|port| format!("proxied localhost:{port}")),
    );
    let host = |port| format!("localhost:{port}");
    for expected in [&[always, once, never][..], &[once, never]] {
        let mut asked = Vec::new();
        let mut server = Server::spawn(&world);
        server.start(
            json!({"config": {"sandbox": {"network": "restricted"}}, "calls": {"approve": true}}),
        );
        assert_eq!(server.next()["type"], "started");
        server.message("go");
        server.turn_with(|call| {
            assert_eq!([&call["toolName"], &call["source"]], ["Network", "network"]);
            asked.push(call["toolInput"]["host"].as_str().unwrap().to_owned());
            Ok(match &asked[asked.len() - 1] {
                it if *it == host(always) => json!({"decision": "allow", "scope": "session"}),
                it if *it == host(once) => json!({"decision": "allow"}),
                _ => json!({"decision": "deny"}),
            })
        });
        server.stop();
        assert_eq!(asked, Vec::from_iter(expected.iter().copied().map(host)));
        assert_eq!(
            results(&world),
            ["open", "open", "open", "open", "closed", "closed"]
        );
    }
}
