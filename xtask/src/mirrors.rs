//! `mirrors`: real tools in a restricted turn reach an allowed mirror, and fail on another.
//!
//! Both mirrors are one server on loopback, which the adapter takes for the user's own proxy. So
//! the tools ask for host names, and no name is ever resolved. What it serves is synthetic.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::scratch::Scratch;
use crate::tools::{built, cargo, read, run};

const ALLOWED: &str = "mirror.test";
const OTHER: &str = "other.test";

/// Each tool, a project file that makes its toolchain count, and a script that needs `$MIRROR`.
#[rustfmt::skip]
const TOOLS: [(&str, &str, &str); 7] = [
    ("curl", "README", "curl --fail --silent --show-error $MIRROR/simple/demo/"),
    ("Git", "README", "git ls-remote --exit-code $MIRROR/demo.git"),
    ("npm", "package.json", "echo {} > package.json; npm view demo version --no-update-notifier --registry $MIRROR/npm"),
    ("pip", "requirements.txt",
        "pip index versions demo --disable-pip-version-check --index-url $MIRROR/simple --trusted-host ${MIRROR#*//}"),
    ("Cargo", "Cargo.toml", r#"
        printf '[package]\nname = "a"\n[lib]\npath = "a.rs"\n[dependencies]\ndemo = { version = "1", registry = "m" }\n' > Cargo.toml
        touch a.rs; CARGO_REGISTRIES_M_INDEX=sparse+$MIRROR/cargo/ cargo generate-lockfile"#),
    ("Go", "go.mod", "echo module a > go.mod; GOPROXY=$MIRROR/go GOSUMDB=off go list -m demo.test/a@v1.0.0"),
    ("Maven", "pom.xml", r#"
        echo "<settings><mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>$MIRROR/maven</url></mirror></mirrors></settings>" > m.xml
        echo '<project><modelVersion>4.0.0</modelVersion><artifactId>a</artifactId><parent><groupId>demo</groupId><artifactId>demo</artifactId><version>1</version></parent></project>' > pom.xml
        mvn --batch-mode --settings m.xml validate"#),
];

/// The end of each path, and what is served there.
#[rustfmt::skip]
const FILES: [(&str, &str); 9] = [
    ("/demo.git/info/refs", "0123456789012345678901234567890123456789\trefs/heads/main\n"),
    ("/npm/demo", r#"{"name":"demo","dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":{"name":"demo","version":"1.0.0"}}}"#),
    ("/simple/demo/", r#"<!DOCTYPE html><a href="demo-1.0-py3-none-any.whl">demo-1.0-py3-none-any.whl</a>"#),
    ("/cargo/config.json", r#"{"dl":"http://mirror.test/crates"}"#),
    ("/cargo/de/mo/demo", r#"{"name":"demo","vers":"1.0.0","deps":[],"features":{},"cksum":"0000000000000000000000000000000000000000000000000000000000000000"}"#),
    ("/@v/v1.0.0.info", r#"{"Version":"v1.0.0"}"#),
    ("/@v/v1.0.0.mod", "module demo.test/a\n"),
    ("/@v/list", "v1.0.0\n"),
    ("/demo-1.pom", "<project><modelVersion>4.0.0</modelVersion><groupId>demo</groupId><artifactId>demo</artifactId>\
        <version>1</version><packaging>pom</packaging></project>"),
];

pub(crate) fn try_all() -> Result<()> {
    run(&mut cargo(
        "build --package junie-adapter --package junie-fixtures",
    ))?;
    let (server, requests) = start_server()?;
    println!("| Tool | The turn with the allowed mirror | The turn with another |\n|---|---|---|");
    for tool in TOOLS {
        let [allowed, other] = [ALLOWED, OTHER].map(|host| try_one(tool, host, server, &requests));
        println!(
            "| {} | passes in {:.1} s | fails in {:.1} s |",
            tool.0, allowed?, other?
        );
    }
    Ok(())
}

/// The seconds that the turn took, if it went as it should.
fn try_one(
    (tool, marker, script): (&str, &str, &str),
    host: &str,
    server: SocketAddr,
    requests: &Receiver<String>,
) -> Result<f64> {
    let scratch = Scratch::new("debug", &json!({}))?;
    fs::write(scratch.file(marker), "")?;
    fs::write(
        scratch.file("try.sh"),
        format!("MIRROR=http://{host}\n{script}"),
    )?;
    let mut turn = scratch.command(built("debug", "junie-adapter")?);
    turn.args([
        "run",
        "--json",
        "--network=restricted",
        "--allow-host",
        ALLOWED,
    ])
    .arg("run the command `sh try.sh > output 2>&1 && touch passed`")
    .envs(["HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, format!("http://{server}"))))
    .envs(toolchains());
    let start = Instant::now();
    let events = read(&mut turn)?;
    let seconds = start.elapsed().as_secs_f64();

    let requests: Vec<_> = requests.try_iter().collect();
    let was_denied = events.contains(&format!("--allow-host {host}"));
    let seen = (
        scratch.file("passed").exists(),
        !requests.is_empty(),
        !was_denied,
    );
    let is_allowed = host == ALLOWED;
    ensure!(
        seen == (is_allowed, is_allowed, is_allowed),
        "{tool} with {host} made the requests {requests:?}, and said:\n{}\n{events}",
        fs::read_to_string(scratch.file("output")).unwrap_or_default()
    );
    Ok(seconds)
}

/// The scratch home has none, so the version managers are pointed at the user's.
fn toolchains() -> impl Iterator<Item = (&'static str, std::ffi::OsString)> {
    let home = std::env::home_dir().unwrap_or_default();
    let folders = [("RUSTUP_HOME", ".rustup"), ("PYENV_ROOT", ".pyenv")];
    folders.into_iter().map(move |(name, usual)| {
        (
            name,
            std::env::var_os(name).unwrap_or(home.join(usual).into()),
        )
    })
}

fn start_server() -> Result<(SocketAddr, Receiver<String>)> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let (address, (log, requests)) = (listener.local_addr()?, mpsc::channel());
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let _ = answer(&stream, &log);
        }
    });
    Ok((address, requests))
}

fn answer(mut stream: &TcpStream, log: &Sender<String>) -> io::Result<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let url = head.first().and_then(|line| line.split([' ', '?']).nth(1));
    let url = url.unwrap_or_default();
    let _ = log.send(url.to_owned());
    let (status, body) = match FILES.iter().find(|(path, _)| url.ends_with(path)) {
        Some((_, body)) => ("200 OK", *body),
        None => ("404 Not Found", ""),
    };
    let length = body.len();
    write!(
        stream,
        "HTTP/1.1 {status}\r\nContent-Type: text/html\r\nContent-Length: {length}\r\n\r\n{body}"
    )
}
