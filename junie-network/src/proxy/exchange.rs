//! One client's connection, from its request to the last byte.

use std::io::{self, BufReader, Write};
use std::net::{Shutdown, SocketAddr, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::Upstream;
use super::body::Body;
use super::message::{Request, is_interim, parse_response, read_head, refusal};
use super::server::Context;
use crate::judge::Owner;
use crate::{Denial, Destination, Permit, platform};

/// For a request's head, and for an upstream proxy's answer.
const HEAD_TIMEOUT: Duration = Duration::from_secs(60);
/// For each of a host's addresses.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a client may go on sending after the proxy has said all.
const LINGER: Duration = Duration::from_secs(2);

type Reader<'s> = BufReader<&'s TcpStream>;

enum Failure {
    Closed,
    PrivateAddress,
    Unreachable(io::Error),
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Unreachable(cause)
    }
}

pub(super) fn serve(client: TcpStream, context: &Context) -> io::Result<()> {
    let client = context.adopt(client)?;
    let mut client = &*client;
    let mut from_client = BufReader::new(client);
    client.set_read_timeout(Some(HEAD_TIMEOUT))?;
    let Some(request) = Request::parse(&read_head(&mut from_client)?) else {
        let text = "The sandbox's proxy takes only CONNECT and requests for http:// addresses";
        return refuse(client, 400, text);
    };
    client.set_read_timeout(None)?;

    let destination = &request.destination;
    let (server, upstream) = match open(&request, context) {
        Ok(opened) => opened,
        Err(Failure::Closed) => {
            let text = format!("The sandbox does not allow connections to {destination}");
            return refuse(client, 403, &text);
        }
        Err(Failure::PrivateAddress) => {
            let text = format!("The sandbox does not allow the private address of {destination}");
            return refuse(client, 403, &text);
        }
        Err(Failure::Unreachable(cause)) => {
            let text = format!("The sandbox's proxy could not reach {destination}: {cause}");
            return refuse(client, 502, &text);
        }
    };
    let mut server = &*server;
    match request.plain {
        None => {
            client.write_all(b"HTTP/1.1 200 Connection established\r\n\r\n")?;
            tunnel(&from_client, server)
        }
        Some(plain) => {
            server.write_all(&match upstream {
                Some(upstream) => plain.head_for_proxy(&upstream.login_header()),
                None => plain.head_for_server(),
            })?;
            forward(from_client, plain.body, server)
        }
    }
}

/// Gives the connection, and the upstream proxy if that, and not the server, reads the request.
fn open(
    request: &Request,
    context: &Context,
) -> Result<(Arc<TcpStream>, Option<Upstream>), Failure> {
    let destination = &request.destination;
    if destination.is_loopback() {
        let addresses = loopback_addresses(destination, context)?;
        return Ok((context.adopt(connect(&addresses)?)?, None));
    }
    // A name is resolved only after this, because a lookup carries the name out.
    let permit = context.judge.permit(destination).ok_or(Failure::Closed)?;
    let scheme = if request.plain.is_some() {
        "http"
    } else {
        "https"
    };
    let upstream = (context.route)(&format!("{scheme}://{destination}"));
    let addresses = match (&upstream, permit) {
        (None, _) => resolve(destination)?,
        (Some(_), Permit::Anywhere) => Vec::new(),
        // Behind a proxy there may be no resolver for the internet's names.
        (Some(_), Permit::PublicOnly) => resolve(destination).unwrap_or_default(),
    };
    if !addresses.iter().all(|address| permit.admits(address.ip())) {
        let denial = Denial::PrivateAddress(destination.clone());
        context.judge.deny(&denial);
        return Err(Failure::PrivateAddress);
    }
    context.judge.note_reached(destination);

    let Some(upstream) = upstream else {
        return Ok((context.adopt(connect(&addresses)?)?, None));
    };
    let server = context.adopt(connect(&resolve(&upstream.server)?)?)?;
    if request.plain.is_some() && upstream.speaks_http() {
        return Ok((server, Some(upstream)));
    }
    server.set_read_timeout(Some(HEAD_TIMEOUT))?;
    upstream.tunnel(&server, destination)?;
    server.set_read_timeout(None)?;
    Ok((server, None))
}

/// Some clients send even these through a proxy, so the confined programs' own servers are open.
fn loopback_addresses(
    destination: &Destination,
    context: &Context,
) -> Result<Vec<SocketAddr>, Failure> {
    let addresses = destination.known_addresses();
    if context.judge.rules.permit(destination).is_none() {
        for address in &addresses {
            if context.insiders.tcp_owner(*address)? == Owner::Insider {
                return Ok(vec![*address]);
            }
        }
        context.judge.permit(destination).ok_or(Failure::Closed)?;
    }
    context.judge.note_reached(destination);
    Ok(addresses)
}

fn resolve(destination: &Destination) -> io::Result<Vec<SocketAddr>> {
    match destination.known_addresses() {
        known if known.is_empty() => {
            let name = (destination.host(), destination.port());
            Ok(name.to_socket_addrs()?.collect())
        }
        known => Ok(known),
    }
}

fn connect(addresses: &[SocketAddr]) -> io::Result<TcpStream> {
    // Where IPv6 is set up but does not work, trying it first would hold up every connection.
    let mut addresses = addresses.to_vec();
    addresses.sort_by_key(SocketAddr::is_ipv6);
    let mut first_error = None;
    for address in addresses {
        match TcpStream::connect_timeout(&address, CONNECT_TIMEOUT) {
            Ok(stream) => return Ok(stream),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or_else(|| io::ErrorKind::NotFound.into()))
}

fn refuse(mut client: &TcpStream, status: u16, text: &str) -> io::Result<()> {
    client.write_all(&refusal(status, text))?;
    client.shutdown(Shutdown::Write)?;
    // Closing with a body unread would reset the connection, and the client might miss the answer.
    client.set_read_timeout(Some(LINGER))?;
    io::copy(&mut client, &mut io::sink()).map(drop)
}

fn tunnel(from_client: &Reader<'_>, server: &TcpStream) -> io::Result<()> {
    let client = *from_client.get_ref();
    let pass = |early: &[u8], from: &TcpStream, mut to: &TcpStream| {
        match to.write_all(early).and_then(|()| platform::copy(from, to)) {
            Ok(()) => drop(to.shutdown(Shutdown::Write)),
            Err(_) => end(client, server),
        };
    };
    thread::scope(|scope| {
        let upload = || pass(from_client.buffer(), client, server);
        thread::Builder::new().spawn_scoped(scope, upload)?;
        pass(&[], server, client);
        Ok(())
    })
}

/// Both ways at once, because a server may answer before it has read the body.
fn forward(mut from_client: Reader<'_>, body: Body, mut server: &TcpStream) -> io::Result<()> {
    let client = *from_client.get_ref();
    let upload = move || match body.copy(&mut from_client, &mut server) {
        Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => end(client, server),
        Err(cause) if cause.kind() == io::ErrorKind::InvalidData => end(client, server),
        // A server that takes no more may still have an answer.
        _ => {}
    };
    thread::scope(|scope| {
        if !matches!(body, Body::Length(0)) {
            thread::Builder::new().spawn_scoped(scope, upload)?;
        }
        let passed = pass_response(server, client);
        end(client, server);
        passed
    })
}

fn pass_response(server: &TcpStream, mut client: &TcpStream) -> io::Result<()> {
    let mut from_server = BufReader::new(server);
    loop {
        let head = read_head(&mut from_server)?;
        let (status, head) = parse_response(&head).ok_or(io::ErrorKind::InvalidData)?;
        client.write_all(&head)?;
        if !is_interim(status) {
            client.write_all(from_server.buffer())?;
            return platform::copy(server, client);
        }
    }
}

fn end(client: &TcpStream, server: &TcpStream) {
    for stream in [client, server] {
        let _ = stream.shutdown(Shutdown::Both);
    }
}
