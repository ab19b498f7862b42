//! Proves that the fence holds on this system, and says why when it does not.

use std::net::{Ipv4Addr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, thread};

use rustix::io::Errno;
use rustix::thread::{SecureComputingMode, secure_computing_mode};
use socket2::{Domain, SockAddr, Socket, Type};

use super::create::confined_socket;
use super::filter::{self, ARCHITECTURE};
use super::orphans::yama_scope;
use super::socket_table::{self, Transport};
use super::sys;
use crate::Error;

/// How a child says that it failed the test. No `exec` fails with it.
const FAILED: Errno = Errno::NOTRECOVERABLE;

const UNREADABLE: &str = "a confined program's calls cannot be read here; \
    `kernel.yama.ptrace_scope` must be 0 or 1, and /proc must be mounted";
const SUPERVISED: &str = "another program already supervises this one's system calls, and Linux \
    allows only one; run it outside that sandbox, and in WSL 2 with `networkingMode=nat`";

pub(crate) fn check_system() -> Result<(), Error> {
    static HAS_PASSED: AtomicBool = AtomicBool::new(false);
    if !HAS_PASSED.load(Ordering::Relaxed)
        && let Some(lack) = lack()?
    {
        return Err(Error::Unsupported(lack));
    }
    HAS_PASSED.store(true, Ordering::Relaxed);
    Ok(())
}

fn lack() -> io::Result<Option<&'static str>> {
    Ok(Some(if ARCHITECTURE.is_none() {
        "connections can only be confined on x86-64 and 64-bit Arm processors"
    } else if !sys::has_notifications() {
        "this kernel cannot hand a program's connections to a supervisor; use Linux 5.19 or \
         newer, and in a container allow the `seccomp` system call"
    } else if is_supervised()? {
        SUPERVISED
    } else if yama_scope() > 1 && !rustix::process::geteuid().is_root() {
        UNREADABLE
    } else if socket_table::ip_sockets(Transport::Tcp, 1).is_err() {
        "this kernel does not say which program listens on a port; load its `tcp_diag` module"
    } else if !datagram_sockets_cannot_send()? {
        "this kernel lets a UDP socket send after it was shut down; use a standard Linux kernel"
    } else {
        return Ok(None);
    }))
}

/// The only way to find out is to try, on a thread that takes its filter with it when it ends.
fn is_supervised() -> io::Result<bool> {
    if secure_computing_mode() == Ok(SecureComputingMode::Disabled) {
        return Ok(false);
    }
    let attempt = thread::Builder::new().spawn(|| {
        rustix::thread::set_no_new_privs(true)?;
        sys::install_filter(&[filter::give(libc::SECCOMP_RET_ALLOW)])
    })?;
    Ok(matches!(attempt.join(), Ok(Err(error)) if error.raw_os_error() == Some(libc::EBUSY)))
}

fn datagram_sockets_cannot_send() -> io::Result<bool> {
    let receiver = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    let sender = confined_socket(Domain::IPV4, Type::DGRAM)?;
    let sent = sender.send_to_with_flags(b"?", &receiver.local_addr()?.into(), libc::MSG_NOSIGNAL);
    Ok(sent.is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe))
}

/// Runs in each confined child before its program does, so it allocates nothing.
///
/// The supervisor gives this one error only if it could hand in a socket, get hold of it again,
/// read the child's memory and find that `decoy` is an outsider's.
pub(super) fn prove_in_child(decoy: &SockAddr) -> io::Result<()> {
    let attempt = Socket::new(Domain::IPV4, Type::STREAM, None).map(|it| it.connect(decoy));
    match attempt {
        Ok(Err(error)) if error.raw_os_error() == Some(libc::EACCES) => Ok(()),
        _ => Err(FAILED.into()),
    }
}

pub(crate) fn refusal(cause: &io::Error) -> Option<Error> {
    Some(Error::Unsupported(match Errno::from_io_error(cause)? {
        Errno::BUSY => SUPERVISED,
        FAILED => UNREADABLE,
        _ => return None,
    }))
}
