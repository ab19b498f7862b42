//! Sends datagrams in place of a program, whose own sockets cannot.

use std::io;
use std::net::SocketAddr;

use rustix::io::Errno;
use socket2::{Domain, SockAddr, Socket, Type};

use super::call::{Call, Memory, Reply};
use super::connect::local_address;
use super::create::local_socket;
use super::peer::{self, Peer};
use super::socket_table::field;
use super::state::State;

/// More than UDP or a Unix socket takes by default.
const MAX_DATAGRAM_BYTES: u64 = 256 * 1024;
const MAX_PIECES: u64 = 1024;
const MAX_CONTROL_BYTES: u64 = 4096;
/// The sizes of `struct iovec`, `struct msghdr` and `struct mmsghdr`.
const PIECE_BYTES: u64 = 16;
const HEADER_BYTES: u64 = 56;
const BATCH_ENTRY_BYTES: u64 = 64;

struct Datagram {
    /// `None` means the peer that the socket is connected to.
    peer: Option<Peer>,
    data: Vec<u8>,
}

/// `write`, `writev`, `sendto`, `sendmsg` and `sendmmsg`.
pub(super) fn send(call: &Call, state: &State) -> io::Result<Reply> {
    let socket = state.sockets.of(call).ok().flatten();
    // Whatever the program swaps in meanwhile, it is either connected or unable to send.
    let Some(socket) = socket.filter(|socket| is_confined_datagram(socket)) else {
        return Ok(Reply::Continue);
    };
    let memory = call.memory()?;
    let (pointer, count) = (call.argument(1), call.argument(2));
    let deliver = |datagram| deliver(datagram, &socket, call, state);
    let (peer, data) = match call.number() {
        libc::SYS_write => (None, gather(&memory, &[[pointer, count]])?),
        libc::SYS_writev => (None, gather(&memory, &pieces(&memory, pointer, count)?)?),
        libc::SYS_sendto => (
            optional_peer(&memory, call.argument(4), call.int(5))?,
            gather(&memory, &[[pointer, count]])?,
        ),
        libc::SYS_sendmsg => {
            let sent = deliver(read_message(&memory, pointer)?)?;
            return Ok(Reply::Value(sent.into()));
        }
        _ => return send_batch(&memory, pointer, count, deliver),
    };
    Ok(Reply::Value(deliver(Datagram { peer, data })?.into()))
}

fn is_confined_datagram(socket: &Socket) -> bool {
    let domains = [Domain::IPV4, Domain::IPV6, Domain::UNIX];
    socket.r#type().is_ok_and(|kind| kind == Type::DGRAM)
        && socket.domain().is_ok_and(|it| domains.contains(&it))
}

/// As in the kernel, it fails only if the first datagram does.
fn send_batch(
    memory: &Memory,
    entries: u64,
    count: u64,
    deliver: impl Fn(Datagram) -> io::Result<u32>,
) -> io::Result<Reply> {
    let count = u64::from(count as u32).min(MAX_PIECES);
    for index in 0..count {
        let entry = entries.saturating_add(index * BATCH_ENTRY_BYTES);
        match read_message(memory, entry).and_then(&deliver) {
            Ok(sent) => memory.write(entry + HEADER_BYTES, &sent.to_ne_bytes())?,
            Err(error) if index == 0 => return Err(error),
            Err(_) => return Ok(Reply::Value(index.cast_signed())),
        }
    }
    Ok(Reply::Value(count.cast_signed()))
}

/// Reads a `struct msghdr`.
fn read_message(memory: &Memory, header: u64) -> io::Result<Datagram> {
    let [name, name_length, vector, count, control, control_length] = memory.words(header)?;
    if control_length > MAX_CONTROL_BYTES
        || !has_only_hints(&memory.read(control, control_length as usize)?)
    {
        return Err(Errno::INVAL.into());
    }
    Ok(Datagram {
        peer: optional_peer(memory, name, name_length as i32)?,
        data: gather(memory, &pieces(memory, vector, count)?)?,
    })
}

/// Control messages are not passed on. Those for routing mean nothing on loopback, but without
/// one that carries descriptors or splits the data, something else would arrive than was sent.
fn has_only_hints(mut control: &[u8]) -> bool {
    while let (Some(length), Some(level)) = (field(control, 0), field(control, 8)) {
        let length = usize::from_ne_bytes(length).clamp(1, control.len());
        if !matches!(i32::from_ne_bytes(level), libc::SOL_IP | libc::SOL_IPV6) {
            return false;
        }
        control = control
            .get(length.next_multiple_of(8)..)
            .unwrap_or_default();
    }
    true
}

fn optional_peer(memory: &Memory, address: u64, length: i32) -> io::Result<Option<Peer>> {
    let is_given = address != 0 && length != 0;
    is_given
        .then(|| Peer::read(memory, address, length))
        .transpose()
}

/// Reads an array of `struct iovec`: each piece's address and length.
fn pieces(memory: &Memory, vector: u64, count: u64) -> io::Result<Vec<[u64; 2]>> {
    if count > MAX_PIECES {
        return Err(Errno::MSGSIZE.into());
    }
    let piece = |index| memory.words(vector.saturating_add(index * PIECE_BYTES));
    (0..count).map(piece).collect()
}

fn gather(memory: &Memory, pieces: &[[u64; 2]]) -> io::Result<Vec<u8>> {
    let mut data = Vec::new();
    for &[address, length] in pieces {
        if length > MAX_DATAGRAM_BYTES - data.len() as u64 {
            return Err(Errno::MSGSIZE.into());
        }
        data.extend(memory.read(address, length as usize)?);
    }
    Ok(data)
}

/// Gives the number of bytes sent. It never blocks.
fn deliver(datagram: Datagram, socket: &Socket, call: &Call, state: &State) -> io::Result<u32> {
    let peer = match datagram.peer {
        Some(peer) => peer,
        None => connected_peer(&socket.peer_addr().map_err(|_| Errno::DESTADDRREQ)?),
    };
    let approved = match peer {
        Peer::Ip(address) => peer::approve_udp(address, true, state)?,
        Peer::Path(path) => peer::approve_path(&path, call, state)?,
        Peer::Abstract(name) => peer::approve_abstract(&name, state)?,
        Peer::Nobody => return Err(Errno::DESTADDRREQ.into()),
    };
    let sender = match socket.domain()? {
        Domain::UNIX => local_socket(Domain::UNIX, Type::DGRAM)?,
        _ => twin(socket, &approved.address, state)?,
    };
    let sent = sender.send_to_with_flags(&datagram.data, &approved.address, libc::MSG_DONTWAIT)?;
    Ok(sent as u32)
}

fn connected_peer(address: &SockAddr) -> Peer {
    let path = || address.as_pathname().map(|path| Peer::Path(path.into()));
    let name = || {
        Some(Peer::Abstract(
            [&[0], address.as_abstract_namespace()?].concat(),
        ))
    };
    let peer = address
        .as_socket()
        .map(Peer::Ip)
        .or_else(path)
        .or_else(name);
    peer.unwrap_or(Peer::Nobody)
}

/// A socket that can send, at the same address as `socket`, so that replies go to that one.
fn twin(socket: &Socket, destination: &SockAddr, state: &State) -> io::Result<Socket> {
    if local_address(socket)?.port() == 0 {
        socket.bind(&socket.local_addr()?)?;
    }
    let twin = local_socket(socket.domain()?, Type::DGRAM)?;
    if socket.domain()? == Domain::IPV6 {
        twin.set_only_v6(socket.only_v6()?)?;
    }
    twin.set_reuse_address(true)?;
    state.insiders.add(&twin)?;

    // Two sockets share a port only if both agree. A connected one takes only its peer's
    // datagrams, and no peer has the port 1, so the twin leaves them all to `socket`.
    let was_shared = socket.reuse_address()?;
    socket.set_reuse_address(true)?;
    let bound = twin.bind(&socket.local_addr()?);
    let silent = SocketAddr::new(destination.as_socket().ok_or(Errno::INVAL)?.ip(), 1);
    let connected = bound.and_then(|()| twin.connect(&silent.into()));
    socket.set_reuse_address(was_shared)?;
    connected.map(|()| twin)
}
