//! Real confined children, and what the kernel lets them reach.

use std::io::{ErrorKind, Write};
use std::net::UdpSocket;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::path::Path;
use std::time::Duration;

use junie_network::{Fence, Rules};
use junie_process::Command;

use crate::world::{ONE_CHILD, World, greeter, hosts};

const DENIED: &str = "PermissionDenied";

fn greet_all(listener: UnixListener) {
    let greet = move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.write_all(b"hello");
        }
    };
    std::thread::spawn(greet);
}

async fn until(condition: impl Fn() -> bool) {
    let wait = async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), wait)
        .await
        .unwrap();
}

#[tokio::test]
async fn only_an_allowed_port_of_another_program_is_open() {
    let (open, closed) = (greeter(), greeter());
    for world in World::both(&hosts(&[&format!("localhost:{}", open.port())])) {
        let results = world
            .run(&[
                &format!("tcp {open}"),
                &format!("tcp-nonblocking {open}"),
                &format!("tcp {closed}"),
                &format!("tcp-nonblocking {closed}"),
                &format!("tcp [::ffff:127.0.0.1]:{}", closed.port()),
                &format!("fast-open {closed}"),
            ])
            .await;
        assert_eq!(
            results,
            ["hello", "hello", DENIED, DENIED, DENIED, "Unsupported"]
        );
        assert_eq!(
            world.heard(),
            [format!("asked {closed}"), format!("denied {closed}")]
        );
    }
}

#[tokio::test]
async fn a_yes_opens_a_port_and_is_asked_for_once() {
    let (world, server) = (World::new(Fence::builder(Rules::new()), true), greeter());
    let step = format!("tcp {server}");
    assert_eq!(world.run(&[&step, &step]).await, ["hello", "hello"]);
    assert_eq!(world.heard(), [format!("asked {server}")]);
}

#[tokio::test]
async fn the_childs_own_servers_are_open() {
    for world in World::both(&Rules::new()) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().display();
        let steps = [
            ("own-tcp 127.0.0.1", "hello"),
            ("own-tcp 0.0.0.0", "hello"),
            ("own-closed", "ConnectionRefused"),
            ("own-port-again", "ok"),
            ("own-udp", "hell!"),
            (&format!("own-unix {path}/a"), "hello"),
            (&format!("unix {path}/a"), "ConnectionRefused"),
            (&format!("own-abstract {path}"), "hello"),
            (&format!("cd {path}"), "ok"),
            ("own-unix b", "hello"),
            ("own-unix /proc/self/cwd/c", "hello"),
            ("own-unix-datagram d", "ok"),
            (
                "own-by-proxy",
                "HTTP/1.1 200 Connection established\r\n\r\nhello",
            ),
            ("device", "lo"),
        ];
        assert_eq!(world.run(&steps.map(|it| it.0)).await, steps.map(|it| it.1));
        assert_eq!(world.heard(), [""; 0]);
    }
}

#[tokio::test]
async fn no_datagram_reaches_another_program() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    let (udp, unix) = (
        UdpSocket::bind("127.0.0.1:0").unwrap(),
        UnixDatagram::bind(&path).unwrap(),
    );
    let (address, path) = (udp.local_addr().unwrap(), path.display());
    for world in World::both(&hosts(&[&address.to_string()])) {
        let steps = [
            (format!("udp {address}"), DENIED),
            (format!("udp-connected {address}"), DENIED),
            (format!("udp-sendmsg {address}"), DENIED),
            (format!("udp-copy {address}"), "BrokenPipe"),
            (format!("unix-datagram {path}"), DENIED),
            // It arrives at the other end of the pair.
            (format!("unix-pair {path}"), "ok"),
        ];
        let results = world.run(&steps.each_ref().map(|it| it.0.as_str())).await;
        assert_eq!(results, steps.map(|it| it.1));
        assert_eq!(
            world.heard(),
            [format!("denied {address} (UDP)"), format!("denied {path}")]
        );
    }
    udp.set_nonblocking(true).unwrap();
    unix.set_nonblocking(true).unwrap();
    for received in [udp.recv(&mut [0]), unix.recv(&mut [0])] {
        assert_eq!(received.unwrap_err().kind(), ErrorKind::WouldBlock);
    }
}

#[tokio::test]
async fn a_unix_socket_is_judged_by_its_file_and_not_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name).display().to_string();
    for name in ["open", "closed"] {
        greet_all(UnixListener::bind(at(name)).unwrap());
        std::os::unix::fs::symlink(at(name), at(&format!("to-{name}"))).unwrap();
    }
    let name = SocketAddr::from_abstract_name(at("bus")).unwrap();
    greet_all(UnixListener::bind_addr(&name).unwrap());

    for world in World::both(&Rules::new().sockets([at("to-open")])) {
        let results = world
            .run(&[
                &format!("unix {}", at("open")),
                &format!("unix {}", at("to-open")),
                &format!("unix {}", at("closed")),
                &format!("unix {}", at("to-closed")),
                &format!("unix {}", at("missing")),
                &format!("abstract {}", at("bus")),
            ])
            .await;
        assert_eq!(
            results,
            ["hello", "hello", DENIED, DENIED, "NotFound", DENIED]
        );
        let targets = [at("closed"), at("to-closed"), format!("@{}", at("bus"))];
        assert_eq!(world.heard(), targets.map(|it| format!("denied {it}")));
    }
}

#[tokio::test]
async fn a_link_that_takes_an_allowed_sockets_place_opens_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [allowed, other] = ["allowed", "other"].map(|name| folder.path().join(name));
    greet_all(UnixListener::bind(&other).unwrap());
    let world = World::new(Fence::builder(Rules::new().sockets([&allowed])), false);
    std::os::unix::fs::symlink(other, &allowed).unwrap();
    assert_eq!(
        world.run(&[&format!("unix {}", allowed.display())]).await,
        [DENIED]
    );
}

#[tokio::test]
async fn a_fence_inside_a_fence_is_refused_beforehand() {
    let world = World::new(Fence::builder(Rules::new()), false);
    assert_eq!(world.run(&["check"]).await, ["junie_sandbox_unavailable"]);
}

#[tokio::test]
async fn raw_sockets_cannot_be_made() {
    let world = World::new(Fence::builder(Rules::new()), false);
    assert_eq!(world.run(&["raw", "packet"]).await, [DENIED, DENIED]);
}

#[tokio::test]
async fn a_child_that_outlives_the_fence_reaches_nothing() {
    let _alone = ONE_CHILD.lock().await;
    let (folder, server) = (tempfile::tempdir().unwrap(), greeter());
    let (ready, go) = (folder.path().join("ready"), folder.path().join("go"));
    let world = World::new(Fence::builder(hosts(&[&server.to_string()])), false);
    let connect = format!("tcp {server}");
    let (touch, wait) = (
        format!("touch {}", ready.display()),
        format!("await {}", go.display()),
    );
    let child = world.command(&[&connect, &touch, &wait, &connect]).output();
    let end_the_fence = async {
        until(|| ready.exists()).await;
        drop(world);
        std::fs::write(&go, "").unwrap();
    };
    let (output, ()) = tokio::join!(child, end_the_fence);
    assert_eq!(
        output.unwrap().exit.stderr,
        b"hello\x01ok\x01ok\x01Unsupported\x01"
    );
}

#[tokio::test]
async fn a_command_that_fails_the_self_test_does_not_start() {
    let _alone = ONE_CHILD.lock().await;
    let fences = [(); 2].map(|()| Fence::builder(Rules::new()).start().unwrap());
    let nested = Command::new("/bin/true")
        .confined(fences[0].confinement())
        .confined(fences[1].confinement());
    let refusal = Fence::refusal(&nested.output().await.unwrap_err()).unwrap();
    assert_eq!(refusal.code(), "junie_sandbox_unavailable");

    let missing = Command::new("/missing").confined(fences[0].confinement());
    assert!(Fence::refusal(&missing.output().await.unwrap_err()).is_none());
}

#[tokio::test]
async fn an_orphan_is_adopted_and_then_reaped() {
    let _alone = ONE_CHILD.lock().await;
    let builder = Fence::builder(Rules::new()).with_every_workaround();
    let (world, folder) = (World::new(builder, false), tempfile::tempdir().unwrap());
    let script = "(sleep 0.1 & echo $! > id); until [ -e go ]; do sleep 0.01; done";
    let shell = Command::new("/bin/sh")
        .args(["-c", script])
        .envs([("PATH", "/usr/bin:/bin")])
        .current_dir(folder.path())
        .confined(world.fence.confinement());
    let watch = async {
        let id = || std::fs::read_to_string(folder.path().join("id")).unwrap_or_default();
        until(|| id().ends_with('\n')).await;
        assert!(rustix::process::child_subreaper().unwrap().is_some());
        until(|| !Path::new("/proc").join(id().trim()).exists()).await;
        std::fs::write(folder.path().join("go"), "").unwrap();
    };
    let (output, ()) = tokio::join!(shell.output(), watch);
    assert_eq!(output.unwrap().exit.code, Some(0));
}
