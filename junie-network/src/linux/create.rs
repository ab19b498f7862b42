//! `socket`, `socketpair`, `bind` and `listen`.

use std::net::Shutdown;
use std::os::fd::RawFd;
use std::{fs, io};

use libc::{AF_INET, AF_INET6, AF_NETLINK, AF_UNIX, SOCK_DGRAM, SOCK_SEQPACKET, SOCK_STREAM};
use rustix::io::Errno;
use socket2::{Domain, Socket, Type};

use super::call::{Call, Reply};
use super::filter::DATAGRAM_SLOTS;
use super::sockets::Sockets;
use super::state::State;

const FLAGS: i32 = libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC;
/// How far below the slots a program's own descriptors must stay for a slot to be safe to fill.
const SLOT_MARGIN: RawFd = 64;

pub(super) fn socket(call: &Call, state: &State) -> io::Result<Reply> {
    let (domain, kind, flags) = (call.int(0), call.int(1) & !FLAGS, call.int(1) & FLAGS);
    // These arguments are numbers, not memory, so the program cannot change them meanwhile.
    match (domain, kind, call.int(2)) {
        // The C library lists the network interfaces this way.
        (AF_NETLINK, _, libc::NETLINK_ROUTE) => return Ok(Reply::Continue),
        (AF_UNIX, SOCK_STREAM | SOCK_SEQPACKET, _)
            if matches!(state.sockets, Sockets::Borrowed) =>
        {
            return Ok(Reply::Continue);
        }
        (AF_UNIX, SOCK_STREAM | SOCK_SEQPACKET | SOCK_DGRAM, _)
        | (AF_INET | AF_INET6, SOCK_STREAM, 0 | libc::IPPROTO_TCP)
        | (AF_INET | AF_INET6, SOCK_DGRAM, 0 | libc::IPPROTO_UDP) => {}
        // Programs try Multipath TCP first, and on this error go on with plain TCP.
        (AF_INET | AF_INET6, SOCK_STREAM, _) => return Err(Errno::PROTONOSUPPORT.into()),
        (AF_NETLINK, ..) => return Err(Errno::PROTONOSUPPORT.into()),
        _ => return Err(Errno::ACCESS.into()),
    }

    state.sockets.make_room()?;
    let socket = confined_socket(domain.into(), kind.into())?;
    socket.set_nonblocking(flags & libc::SOCK_NONBLOCK != 0)?;
    let hand_in = |slot| call.hand_in(&socket, slot, flags & libc::SOCK_CLOEXEC != 0);
    let slot = (kind == SOCK_DGRAM).then(|| free_slot(call)).flatten();
    // A slot may lie beyond the program's limit on descriptors.
    let fd = hand_in(slot).or_else(|_| hand_in(None))?;
    state.insiders.add(&socket)?;
    state.sockets.keep(socket, call, fd)?;
    Ok(Reply::Value(fd.into()))
}

/// Without a capability, a program can undo neither the device nor the shutdown.
pub(super) fn confined_socket(domain: Domain, kind: Type) -> io::Result<Socket> {
    let socket = local_socket(domain, kind)?;
    if kind == Type::DGRAM {
        match socket.shutdown(Shutdown::Write) {
            // UDP complains that it has no peer, and shuts the socket all the same.
            Err(error) if error.kind() != io::ErrorKind::NotConnected => return Err(error),
            _ => {}
        }
    }
    Ok(socket)
}

/// A socket that no other machine can reach or be reached by, whatever address it is bound to.
pub(super) fn local_socket(domain: Domain, kind: Type) -> io::Result<Socket> {
    let socket = Socket::new(domain, kind, None)?;
    if domain != Domain::UNIX {
        socket.bind_device(Some(b"lo"))?;
    }
    Ok(socket)
}

/// `None` if there is none, or if another thread could be given the same number just now.
fn free_slot(call: &Call) -> Option<RawFd> {
    let is_free = |fd: &RawFd| {
        let path = format!("/proc/{}/fd/{fd}", call.thread());
        fs::symlink_metadata(path).is_err()
    };
    let is_far = is_free(&(DATAGRAM_SLOTS.start - SLOT_MARGIN));
    is_far.then(|| DATAGRAM_SLOTS.rev().find(is_free)).flatten()
}

pub(super) fn socket_pair(call: &Call) -> io::Result<Reply> {
    let flags = call.int(1) & FLAGS;
    match (call.int(0), call.int(1) & !FLAGS) {
        (AF_UNIX, SOCK_STREAM | SOCK_SEQPACKET) => return Ok(Reply::Continue),
        (AF_UNIX, SOCK_DGRAM) => {}
        _ => return Err(Errno::ACCESS.into()),
    }
    // A datagram pair could send to any address. This kind keeps messages apart too, and cannot.
    let memory = call.memory()?;
    let pair = Socket::pair(Domain::UNIX, Type::SEQPACKET, None)?;
    let mut fds = Vec::new();
    for socket in [pair.0, pair.1] {
        socket.set_nonblocking(flags & libc::SOCK_NONBLOCK != 0)?;
        let fd = call.hand_in(&socket, None, flags & libc::SOCK_CLOEXEC != 0)?;
        fds.extend(fd.to_ne_bytes());
    }
    memory.write(call.argument(3), &fds)?;
    Ok(Reply::Value(0))
}

/// The program makes these two calls itself, so that the rules for files apply to a socket's file.
pub(super) fn bind_or_listen(call: &Call, state: &State) -> io::Result<Reply> {
    if let Some(inode) = call.socket_inode() {
        call.confirm()?;
        state.insiders.add_inode(inode);
        match call.number() {
            libc::SYS_listen => state.sockets.release(inode),
            _ => state.sockets.release_closed(),
        }
    }
    Ok(Reply::Continue)
}
