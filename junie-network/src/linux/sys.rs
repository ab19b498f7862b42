//! The system calls that have no safe wrapper. All of this crate's `unsafe` is here.
#![allow(
    unsafe_code,
    reason = "the crates for seccomp's notifications need a C library"
)]

use std::net::TcpStream;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;
use std::{io, mem, ptr};

use libc::{c_int, c_long, c_ulong, seccomp_notif, sock_filter};
use socket2::Socket;

/// Once the supervisor has a call, only a fatal signal ends the wait, so no call is made twice.
const FILTER_FLAGS: c_ulong =
    libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;

/// What a child does between `fork` and `exec`. It must allocate nothing and take no lock.
pub(super) trait BeforeExec: Send + Sync + 'static {
    fn run(&self) -> io::Result<()>;
}

pub(super) fn before_exec(command: &mut Command, step: Arc<impl BeforeExec>) {
    // SAFETY: the trait is private, and its one implementation only makes system calls.
    unsafe { command.pre_exec(move || step.run()) };
}

/// Puts this thread under `program`, and gives the descriptor on which its calls arrive.
pub(super) fn install_filter(program: &[sock_filter]) -> io::Result<OwnedFd> {
    let program = libc::sock_fprog {
        len: program.len() as u16,
        filter: program.as_ptr().cast_mut(),
    };
    let listener = set_filter(&program)?;
    // SAFETY: the call has just made this descriptor, and nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as RawFd) })
}

/// A kernel that knows the flags goes on to find that there is no program.
pub(super) fn has_notifications() -> bool {
    set_filter(ptr::null()).is_err_and(|error| error.raw_os_error() == Some(libc::EFAULT))
}

fn set_filter(program: *const libc::sock_fprog) -> io::Result<c_long> {
    let operation = c_ulong::from(libc::SECCOMP_SET_MODE_FILTER);
    // SAFETY: the kernel only reads the program, and checks the pointers as it does.
    checked(unsafe { libc::syscall(libc::SYS_seccomp, operation, FILTER_FLAGS, program) })
}

/// Where the calls of one command and its descendants arrive.
pub(super) struct Listener(pub(super) OwnedFd);

impl Listener {
    pub(super) fn receive(&self) -> io::Result<seccomp_notif> {
        // SAFETY: the structure is all integers, and the kernel wants it zeroed.
        let mut call: seccomp_notif = unsafe { mem::zeroed() };
        self.request(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call)?;
        Ok(call)
    }

    pub(super) fn respond(&self, mut response: libc::seccomp_notif_resp) -> io::Result<c_long> {
        self.request(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response)
    }

    pub(super) fn add_fd(&self, mut addition: libc::seccomp_notif_addfd) -> io::Result<c_long> {
        self.request(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut addition)
    }

    pub(super) fn is_waiting(&self, mut id: u64) -> bool {
        let valid = self.request(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut id);
        valid.is_ok()
    }

    fn request<T>(&self, request: libc::Ioctl, argument: &mut T) -> io::Result<c_long> {
        // SAFETY: each caller above passes the structure that its request is defined with.
        retried(|| unsafe { libc::ioctl(self.0.as_raw_fd(), request, ptr::from_mut(argument)) })
    }
}

/// A control message that carries one descriptor.
#[repr(C)]
struct Rights {
    header: libc::cmsghdr,
    descriptor: c_int,
}

/// Runs `transfer` on a message of `number`, with room for a descriptor.
fn with_message(
    number: &mut i32,
    descriptor: RawFd,
    transfer: impl Fn(&mut libc::msghdr) -> isize,
) -> io::Result<Option<RawFd>> {
    // SAFETY: both structures are integers and pointers, for which zero is valid.
    let (mut rights, mut message): (Rights, libc::msghdr) = unsafe { mem::zeroed() };
    rights.header.cmsg_len = (mem::offset_of!(Rights, descriptor) + size_of::<c_int>()) as _;
    rights.header.cmsg_level = libc::SOL_SOCKET;
    rights.header.cmsg_type = libc::SCM_RIGHTS;
    rights.descriptor = descriptor;
    let mut data = libc::iovec {
        iov_base: ptr::from_mut(number).cast(),
        iov_len: size_of::<i32>(),
    };
    (message.msg_iov, message.msg_iovlen) = (&raw mut data, 1);
    message.msg_control = (&raw mut rights).cast();
    message.msg_controllen = size_of::<Rights>() as _;
    let length = retried(|| transfer(&mut message) as c_long)?;
    Ok((length > 0 && rights.descriptor >= 0).then_some(rights.descriptor))
}

pub(super) fn send_fd(channel: &Socket, mut number: i32, fd: BorrowedFd<'_>) -> io::Result<()> {
    // SAFETY: the message points only at values that outlive the call.
    let send = |message: &mut _| unsafe {
        libc::sendmsg(channel.as_raw_fd(), message, libc::MSG_NOSIGNAL)
    };
    with_message(&mut number, fd.as_raw_fd(), send).map(drop)
}

/// `None` if no descriptor came.
pub(super) fn receive_fd(channel: &Socket) -> io::Result<Option<(i32, OwnedFd)>> {
    // SAFETY: the message points only at values that outlive the call, and gives their sizes.
    let receive = |message: &mut _| unsafe {
        libc::recvmsg(channel.as_raw_fd(), message, libc::MSG_CMSG_CLOEXEC)
    };
    let mut number = 0;
    let fd = with_message(&mut number, -1, receive)?;
    // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
    Ok(fd.map(|fd| (number, unsafe { OwnedFd::from_raw_fd(fd) })))
}

/// Connects to `AF_UNSPEC`, which undoes an earlier `connect`.
pub(super) fn disconnect(socket: &Socket) -> io::Result<()> {
    let address = libc::sockaddr {
        sa_family: libc::AF_UNSPEC as _,
        sa_data: [0; 14],
    };
    let length = size_of_val(&address) as libc::socklen_t;
    // SAFETY: the address outlives the call, which only reads it.
    retried(|| unsafe { libc::connect(socket.as_raw_fd(), &address, length) }).map(drop)
}

/// Copies to the end of `from` through a pipe, so that the bytes stay in the kernel.
pub(crate) fn copy(from: &TcpStream, to: &TcpStream) -> io::Result<()> {
    const PIPE_BYTES: c_int = 1 << 20;
    let splice = |from: BorrowedFd<'_>, to: BorrowedFd<'_>, length: c_long| {
        let (from, to, none) = (from.as_raw_fd(), to.as_raw_fd(), ptr::null_mut());
        // SAFETY: with no offsets the call takes only integers.
        retried(|| unsafe { libc::splice(from, none, to, none, length as usize, 0) as c_long })
    };
    let (reader, writer) = io::pipe()?;
    let mut is_widened = false;
    loop {
        let mut waiting = splice(from.as_fd(), writer.as_fd(), PIPE_BYTES.into())?;
        if waiting == 0 {
            return Ok(());
        }
        // A user's pipes share a budget, so only a large download gets a wide one.
        if waiting >= 1 << 16 && !mem::replace(&mut is_widened, true) {
            // SAFETY: the call takes only integers. If it fails, the pipe stays as it is.
            unsafe { libc::fcntl(writer.as_raw_fd(), libc::F_SETPIPE_SZ, PIPE_BYTES) };
        }
        while waiting > 0 {
            waiting -= splice(reader.as_fd(), to.as_fd(), waiting)?;
        }
    }
}

fn retried<T: Into<c_long>>(mut call: impl FnMut() -> T) -> io::Result<c_long> {
    loop {
        match checked(call().into()) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

fn checked(status: c_long) -> io::Result<c_long> {
    match status {
        0.. => Ok(status),
        _ => Err(io::Error::last_os_error()),
    }
}
