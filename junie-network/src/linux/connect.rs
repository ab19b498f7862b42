//! `connect`, which the supervisor makes on the program's own socket. It may block.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use rustix::io::Errno;
use socket2::{Socket, Type};

use super::call::{Call, Reply};
use super::peer::{self, Peer};
use super::sockets::inode_of;
use super::state::State;
use super::sys;

pub(super) fn connect(call: &Call, state: &State) -> io::Result<Reply> {
    // Only a socket that is connected or listens has been released.
    let socket = state.sockets.of(call)?.ok_or(Errno::ISCONN)?;
    let is_datagram = socket.r#type()? == Type::DGRAM;
    let approved = match Peer::read(&call.memory()?, call.argument(1), call.int(2))? {
        Peer::Nobody => return sys::disconnect(&socket).map(|()| Reply::Value(0)),
        Peer::Ip(address) if is_datagram => peer::approve_udp(address, false, state)?,
        Peer::Ip(address) => {
            if peer::canonical(address) == state.proxy && socket.peer_addr().is_err() {
                state.insiders.expect_client(source(&socket)?);
            }
            peer::approve_tcp(address, state)?
        }
        Peer::Path(path) => peer::approve_path(&path, call, state)?,
        Peer::Abstract(name) => peer::approve_abstract(&name, state)?,
    };
    // The caller may have been killed while a person was asked.
    call.confirm()?;
    let result = socket.connect(&approved.address);
    let is_under_way = |error: &io::Error| error.raw_os_error() == Some(libc::EINPROGRESS);
    if !is_datagram && result.as_ref().err().is_none_or(is_under_way) {
        state.sockets.release(inode_of(&socket)?);
    }
    result.map(|()| Reply::Value(0))
}

/// The address that a server on loopback will see. It gives the socket a port if that has none.
fn source(socket: &Socket) -> io::Result<SocketAddr> {
    let mut address = local_address(socket)?;
    if address.port() == 0 {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv4Addr::LOCALHOST.to_ipv6_mapped().into(),
        });
        socket.bind(&address.into())?;
        address = local_address(socket)?;
    }
    let host = match address.ip().to_canonical() {
        host if host.is_unspecified() => IpAddr::from(Ipv4Addr::LOCALHOST),
        host => host,
    };
    Ok(SocketAddr::new(host, address.port()))
}

pub(super) fn local_address(socket: &Socket) -> io::Result<SocketAddr> {
    Ok(socket.local_addr()?.as_socket().ok_or(Errno::AFNOSUPPORT)?)
}
