//! The confined program of the other tests. It takes steps, and says on stderr what came of each.

use std::io::{self, IoSlice, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::os::fd::OwnedFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{self as unix, UnixDatagram, UnixListener, UnixStream};
use std::path::Path;
use std::time::Duration;

use socket2::{Domain, MsgHdr, SockAddr, SockRef, Socket, Type};

#[test]
#[ignore = "the other tests run it"]
fn child() {
    let steps = std::env::var("STEPS").unwrap_or_default();
    for step in steps.split_terminator('\u{1}') {
        let (verb, argument) = step.split_once(' ').unwrap_or((step, ""));
        let result = take(verb, argument).unwrap_or_else(|error| format!("{:?}", error.kind()));
        eprint!("{result}\u{1}");
    }
}

fn take(verb: &str, argument: &str) -> io::Result<String> {
    let address = || argument.parse::<SocketAddr>().unwrap();
    let name = || unix::SocketAddr::from_abstract_name(argument).unwrap();
    let udp = || UdpSocket::bind("127.0.0.1:0");
    match verb {
        "tcp" => io::read_to_string(TcpStream::connect(address())?),
        "tcp-nonblocking" => io::read_to_string(TcpStream::connect_timeout(
            &address(),
            Duration::from_secs(30),
        )?),
        "fast-open" => done(
            Socket::new(Domain::IPV4, Type::STREAM, None)?.send_to_with_flags(
                b"x",
                &address().into(),
                libc::MSG_FASTOPEN,
            ),
        ),
        "udp" => done(udp()?.send_to(b"x", address())),
        "udp-connected" => done(connected_udp(address())?.write(b"x")),
        "udp-sendmsg" => done(send_message(&udp()?.into(), address())),
        // A copy has a number that the filter does not watch.
        "udp-copy" => done(send_message(&udp()?.try_clone()?.into(), address())),
        "unix" => io::read_to_string(UnixStream::connect(argument)?),
        "abstract" => io::read_to_string(UnixStream::connect_addr(&name())?),
        "unix-datagram" => done(UnixDatagram::unbound()?.send_to(b"x", argument)),
        "unix-pair" => {
            let (sender, address) = (UnixDatagram::pair()?, SockAddr::unix(argument)?);
            let data = [IoSlice::new(b"x")];
            let message = MsgHdr::new().with_addr(&address).with_buffers(&data);
            SockRef::from(&sender.0).sendmsg(&message, 0)?;
            done(sender.1.recv(&mut [0]))
        }
        "raw" => done(Socket::new(
            Domain::IPV4,
            libc::SOCK_RAW.into(),
            Some(1.into()),
        )),
        "packet" => done(Socket::new(libc::AF_PACKET.into(), Type::DGRAM, None)),
        "device" => {
            let listener = TcpListener::bind("127.0.0.1:0")?;
            Ok(String::from_utf8(SockRef::from(&listener).device()?.unwrap()).unwrap())
        }
        "own-tcp" => {
            let listener = TcpListener::bind((argument, 0))?;
            let client = TcpStream::connect(("127.0.0.1", listener.local_addr()?.port()))?;
            greet(listener.accept()?.0, client)
        }
        "own-port-again" => {
            let port = udp()?.local_addr()?;
            let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
            socket.bind(&SocketAddr::new(port.ip(), 0).into())?;
            let other_port = socket.local_addr()?.as_socket().unwrap();
            drop(socket);
            done(UdpSocket::bind(port).and(TcpListener::bind(other_port)))
        }
        "own-closed" => {
            let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
            done(TcpStream::connect(address))
        }
        "own-udp" => {
            let (server, mut buffer) = (udp()?, [0; 5]);
            let mut client = connected_udp(server.local_addr()?)?;
            client.write_all(b"hello")?;
            let (_, sender) = server.recv_from(&mut buffer)?;
            server.send_to(&buffer[..4], sender)?;
            send_message(&server.into(), sender)?;
            buffer.fill(0);
            client.read_exact(&mut buffer)?;
            Ok(String::from_utf8(buffer.to_vec()).unwrap())
        }
        "own-unix" => {
            let listener = UnixListener::bind(argument)?;
            let client = UnixStream::connect(argument)?;
            greet(listener.accept()?.0, client)
        }
        "own-abstract" => {
            let listener = UnixListener::bind_addr(&name())?;
            let client = UnixStream::connect_addr(&name())?;
            greet(listener.accept()?.0, client)
        }
        "own-unix-datagram" => {
            let server = UnixDatagram::bind(argument)?;
            UnixDatagram::unbound()?.send_to(b"x", argument)?;
            done(server.recv(&mut [0]))
        }
        "own-by-proxy" => {
            let listener = TcpListener::bind("127.0.0.1:0")?;
            let request = format!("CONNECT {} HTTP/1.1\r\n\r\n", listener.local_addr()?);
            std::thread::spawn(move || listener.accept()?.0.write_all(b"hello"));
            take("proxy", &request)
        }
        "proxy" => {
            let mut stream = TcpStream::connect(std::env::var("PROXY").unwrap())?;
            stream.write_all(argument.as_bytes())?;
            stream.shutdown(Shutdown::Write)?;
            io::read_to_string(stream)
        }
        "check" => Ok(junie_network::check_system().unwrap_err().code().to_owned()),
        "cd" => done(std::env::set_current_dir(argument)),
        "touch" => done(std::fs::write(argument, "")),
        "await" => {
            while !Path::new(argument).exists() {
                std::thread::sleep(Duration::from_millis(5));
            }
            done(Ok(()))
        }
        _ => panic!("unknown step {verb}"),
    }
}

fn done<T>(result: io::Result<T>) -> io::Result<String> {
    result.map(|_| "ok".to_owned())
}

fn greet(mut server: impl Write, client: impl Read) -> io::Result<String> {
    server.write_all(b"hello")?;
    drop(server);
    io::read_to_string(client)
}

/// As a file, so that it is used with `write` and `read`, as Go does.
fn connected_udp(peer: SocketAddr) -> io::Result<std::fs::File> {
    let socket = Socket::new(Domain::IPV4, Type::DGRAM, None)?;
    socket.connect(&peer.into())?;
    Ok(OwnedFd::from(socket).into())
}

fn send_message(socket: &Socket, peer: SocketAddr) -> io::Result<usize> {
    let (address, data) = (peer.into(), [IoSlice::new(b"!")]);
    socket.sendmsg(&MsgHdr::new().with_addr(&address).with_buffers(&data), 0)
}
