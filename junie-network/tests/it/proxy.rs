//! The proxy, as confined children use it. A name only ever leads to an upstream proxy of the test.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use junie_network::{Fence, Upstream};

use crate::world::{World, greeter, hosts, read_until, serve};

const ESTABLISHED: &str = "HTTP/1.1 200 Connection established\r\n\r\n";

/// Answers with all that it was sent, up to `end`.
fn mirror(end: &'static str) -> SocketAddr {
    serve(move |mut stream| {
        let request = read_until(&mut stream, end);
        write!(
            stream,
            "HTTP/1.1 200 OK\r\nConnection: keep-alive\r\n\r\n{request}"
        )
        .unwrap();
    })
}

fn behind(upstream: &str, allowed: &[&str], says_yes: bool) -> World {
    let upstream: Upstream = upstream.parse().unwrap();
    let builder = Fence::builder(hosts(allowed)).upstream(move |_| Some(upstream.clone()));
    World::new(builder, says_yes)
}

#[tokio::test]
async fn a_tunnel_carries_bytes_both_ways_to_an_allowed_host() {
    let echo = serve(|mut stream| {
        let text = std::io::read_to_string(&stream).unwrap();
        stream.write_all(text.repeat(10_000).as_bytes()).unwrap();
    });
    for world in World::both(&hosts(&[&echo.to_string()])) {
        let step = format!(
            "proxy CONNECT localhost:{} HTTP/1.1\r\n\r\nping",
            echo.port()
        );
        assert_eq!(
            world.run(&[&step]).await,
            [format!("{ESTABLISHED}{}", "ping".repeat(10_000))]
        );
    }
}

#[tokio::test]
async fn a_plain_request_reaches_the_host_that_was_judged() {
    let server = mirror("body");
    let world = World::new(Fence::builder(hosts(&[&server.to_string()])), false);
    let step = format!(
        "proxy POST http://{server}?q HTTP/1.1\r\nHost: other.test\r\nProxy-Authorization: x\r\n\
         Content-Length: 4\r\n\r\nbody"
    );
    let expected = format!(
        "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n\
         POST /?q HTTP/1.1\r\nHost: {server}\r\nContent-Length: 4\r\nConnection: close\r\n\r\nbody"
    );
    assert_eq!(world.run(&[&step]).await, [expected]);
}

#[tokio::test]
async fn a_closed_host_is_refused_and_reported_once() {
    let (world, port) = (
        behind(&format!("http://{}", greeter()), &["open.test"], false),
        greeter(),
    );
    let results = world
        .run(&[
            "proxy CONNECT Closed.test:443 HTTP/1.1\r\n\r\n",
            "proxy GET http://open.test@closed.test/ HTTP/1.1\r\nHost: open.test\r\n\r\n",
            &format!("proxy CONNECT {port} HTTP/1.1\r\n\r\n"),
        ])
        .await;
    let statuses: Vec<_> = results.iter().map(|it| &it[..12]).collect();
    assert_eq!(statuses, ["HTTP/1.1 403"; 3]);
    assert!(results[0].ends_with("The sandbox does not allow connections to Closed.test:443\n"));
    let (asked, denied) = (format!("asked {port}"), format!("denied {port}"));
    assert_eq!(
        world.heard(),
        [
            "asked Closed.test:443",
            "denied Closed.test:443",
            &asked,
            &denied
        ]
    );
}

#[tokio::test]
async fn a_request_that_could_be_read_in_two_ways_is_refused() {
    let world = behind(&format!("http://{}", greeter()), &["open.test"], false);
    let post = |headers| format!("proxy POST http://open.test/ HTTP/1.1\r\n{headers}\r\n\r\n");
    let results = world
        .run(&[
            "proxy GET / HTTP/1.1\r\nHost: open.test\r\n\r\n",
            "proxy CONNECT open.test HTTP/1.1\r\n\r\n",
            &post("Content-Length: 1\r\nContent-Length: 2"),
            &post("Content-Length: 1\r\nTransfer-Encoding: chunked"),
            &post("Transfer-Encoding: gzip"),
        ])
        .await;
    let statuses: Vec<_> = results.iter().map(|it| &it[..12]).collect();
    assert_eq!(statuses, ["HTTP/1.1 400"; 5]);
}

#[tokio::test]
async fn an_upstream_proxy_gets_its_login_and_only_one_request() {
    let upstream = serve(|mut stream| {
        let request = read_until(&mut stream, "0\r\n\r\n");
        stream
            .set_read_timeout(Some(std::time::Duration::from_millis(50)))
            .unwrap();
        let more = stream.read(&mut [0]).unwrap_or(0);
        write!(stream, "HTTP/1.1 200 OK\r\n\r\n{request}{more}").unwrap();
    });
    let world = behind(
        &format!("http://me:p%40ss@{upstream}"),
        &["open.test"],
        false,
    );
    let step = "proxy PUT http://open.test/a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n\
        2;x\r\nhi\r\n0\r\n\r\nGET http://closed.test/ HTTP/1.1\r\n\r\n";
    let expected = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n\
        PUT http://open.test/a HTTP/1.1\r\nHost: open.test\r\nProxy-Authorization: Basic bWU6cEBzcw==\r\n\
        Transfer-Encoding: chunked\r\nConnection: close\r\n\r\n2\r\nhi\r\n0\r\n\r\n0";
    assert_eq!(world.run(&[step]).await, [expected]);
}

#[tokio::test]
async fn a_host_that_the_watcher_opens_goes_through_the_upstream_proxy() {
    let world = behind(&format!("http://{}", mirror("\r\n\r\n")), &[], true);
    let results = world
        .run(&["proxy CONNECT new.test:22 HTTP/1.1\r\n\r\n"])
        .await;
    let seen = "CONNECT new.test:22 HTTP/1.1\r\nHost: new.test:22\r\n\r\n";
    assert_eq!(results, [format!("{ESTABLISHED}{seen}")]);
    assert_eq!(world.heard(), ["asked new.test:22"]);
}

#[tokio::test]
async fn a_socks_proxy_gets_the_login_and_the_name() {
    let upstream = serve(|mut stream| {
        let steps: [(&str, &[u8]); 3] = [
            ("\x05\x02\x00\x02", b"\x05\x02"),
            ("\x01\x02me\x02pw", b"\x01\x00"),
            (
                "\x05\x01\x00\x03\x09open.test\x00\x50",
                b"\x05\x00\x00\x01\0\0\0\0\0\0hello",
            ),
        ];
        for (expected, answer) in steps {
            assert_eq!(read_until(&mut stream, expected), expected);
            stream.write_all(answer).unwrap();
        }
    });
    let world = behind(&format!("socks5://me:pw@{upstream}"), &["open.test"], false);
    let results = world
        .run(&["proxy CONNECT open.test:80 HTTP/1.1\r\n\r\n"])
        .await;
    assert_eq!(results, [format!("{ESTABLISHED}hello")]);
}

#[tokio::test]
async fn the_proxy_serves_no_other_program_and_no_other_fence() {
    let server = greeter();
    let [world, other] = World::both(&hosts(&[&server.to_string()]));
    let proxy = world.fence.proxy_address();
    let mut outsider = TcpStream::connect(proxy).unwrap();
    let _ = write!(outsider, "CONNECT {server} HTTP/1.1\r\n\r\n");
    assert_eq!(std::io::read_to_string(outsider).unwrap_or_default(), "");
    assert_eq!(
        other.run(&[&format!("tcp {proxy}")]).await,
        ["PermissionDenied"]
    );
}
