//! How the supervisor gets hold of a confined program's socket.

use std::collections::HashMap;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, getpid, pidfd_getfd, pidfd_open};
use socket2::Socket;

use super::call::{Call, socket_inode};
use crate::judge::locked;

/// Each takes one of this process's own descriptors.
const MAX_KEPT: usize = 512;

pub(super) enum Sockets {
    /// With `pidfd_getfd`, for the length of one call.
    Borrowed,
    /// Docker forbids that. The supervisor then keeps a copy of each socket that it hands in, by
    /// inode. A copy keeps a socket open, so that of a stream goes once it connects or listens.
    Kept(Mutex<HashMap<u64, Kept>>),
}

pub(super) struct Kept {
    socket: Arc<Socket>,
    /// The process that used it last, and under which descriptor.
    user: (i32, RawFd),
}

impl Sockets {
    pub(super) fn new(must_keep: bool) -> Self {
        let can_borrow = pidfd_open(getpid(), PidfdFlags::empty())
            .and_then(|this| pidfd_getfd(&this, this.as_raw_fd(), PidfdGetfdFlags::empty()))
            .is_ok();
        match can_borrow && !must_keep {
            true => Self::Borrowed,
            false => Self::Kept(Mutex::default()),
        }
    }

    /// The socket that the call's first argument names. `None` if its copy has been released.
    pub(super) fn of(&self, call: &Call) -> io::Result<Option<Arc<Socket>>> {
        let Self::Kept(kept) = self else {
            return Ok(Some(Arc::new(borrow(call)?.into())));
        };
        let inode = call.socket_inode().ok_or(Errno::NOTSOCK)?;
        let mut kept = locked(kept);
        let Some(entry) = kept.get_mut(&inode) else {
            return Ok(None);
        };
        entry.user = (call.process()?, call.int(0));
        Ok(Some(Arc::clone(&entry.socket)))
    }

    pub(super) fn make_room(&self) -> io::Result<()> {
        let is_full = || matches!(self, Self::Kept(kept) if locked(kept).len() >= MAX_KEPT);
        if is_full() {
            self.release_closed();
        }
        match is_full() {
            true => Err(Errno::MFILE.into()),
            false => Ok(()),
        }
    }

    /// `socket` has just been handed to the caller as `fd`.
    pub(super) fn keep(&self, socket: Socket, call: &Call, fd: RawFd) -> io::Result<()> {
        if let Self::Kept(kept) = self {
            let inode = inode_of(&socket)?;
            let (socket, user) = (Arc::new(socket), (call.process()?, fd));
            locked(kept).insert(inode, Kept { socket, user });
        }
        Ok(())
    }

    pub(super) fn release(&self, inode: u64) {
        if let Self::Kept(kept) = self {
            locked(kept).remove(&inode);
        }
    }

    /// Lets go of the sockets that their programs have closed, which frees their ports.
    pub(super) fn release_closed(&self) {
        if let Self::Kept(kept) = self {
            locked(kept).retain(|&inode, entry| entry.is_open(inode));
        }
    }
}

impl Kept {
    fn is_open(&mut self, inode: u64) -> bool {
        let (process, usual) = self.user;
        let is_it = |fd: &RawFd| socket_inode(process, *fd) == Some(inode);
        let others = || {
            let entries = fs::read_dir(format!("/proc/{process}/fd")).ok()?.flatten();
            let mut fds = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
            fds.find(is_it)
        };
        let found = Some(usual).filter(is_it).or_else(others);
        self.user.1 = found.unwrap_or(usual);
        found.is_some()
    }
}

fn borrow(call: &Call) -> io::Result<OwnedFd> {
    let open = |id| pidfd_open(Pid::from_raw(id).ok_or(Errno::SRCH)?, PidfdFlags::empty());
    // Only a process's first thread has the process's id.
    let process = match open(call.thread()) {
        Ok(process) => process,
        Err(_) => open(call.process()?)?,
    };
    call.confirm()?;
    Ok(pidfd_getfd(process, call.int(0), PidfdGetfdFlags::empty())?)
}

pub(super) fn inode_of(socket: &Socket) -> io::Result<u64> {
    Ok(rustix::fs::fstat(socket)?.st_ino)
}
