//! One system call that waits for the supervisor, and the ways into the program that made it.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Weak};

use libc::{c_long, seccomp_notif};
use rustix::io::Errno;
use socket2::Socket;

use super::sys::Listener;

pub(super) enum Reply {
    /// The call returns this.
    Value(i64),
    /// The kernel makes the call after all. Use it only where no arguments could do harm.
    Continue,
}

pub(super) struct Call {
    /// Weak, so that a call that waits for a person does not keep a fence alive.
    listener: Weak<Listener>,
    notification: seccomp_notif,
}

impl Call {
    pub(super) fn receive(listener: &Arc<Listener>) -> io::Result<Self> {
        Ok(Self {
            notification: listener.receive()?,
            listener: Arc::downgrade(listener),
        })
    }

    pub(super) fn number(&self) -> c_long {
        self.notification.data.nr.into()
    }

    pub(super) fn thread(&self) -> i32 {
        self.notification.pid.cast_signed()
    }

    pub(super) fn process(&self) -> io::Result<i32> {
        let status = fs::read(format!("/proc/{}/status", self.thread()))?;
        let status = String::from_utf8_lossy(&status);
        let id = status.lines().find_map(|line| line.strip_prefix("Tgid:"));
        Ok(id
            .and_then(|id| id.trim().parse().ok())
            .ok_or(Errno::SRCH)?)
    }

    pub(super) fn argument(&self, index: usize) -> u64 {
        self.notification.data.args[index]
    }

    /// An argument of the type `int`, of which the kernel reads only the low half.
    pub(super) fn int(&self, index: usize) -> i32 {
        self.argument(index) as i32
    }

    /// The inode of the socket that the first argument names. `None` if it is no socket.
    pub(super) fn socket_inode(&self) -> Option<u64> {
        socket_inode(self.thread(), self.int(0))
    }

    /// Fails if the caller has died, in which case its id may have gone to another process.
    pub(super) fn confirm(&self) -> io::Result<()> {
        match self.listener()?.is_waiting(self.notification.id) {
            true => Ok(()),
            false => Err(Errno::SRCH.into()),
        }
    }

    pub(super) fn memory(&self) -> io::Result<Memory> {
        let path = format!("/proc/{}/mem", self.thread());
        // "Permission denied" is kept for what the rules close.
        let file = File::options().read(true).write(true).open(path);
        let file = file.map_err(|_| Errno::PERM)?;
        self.confirm()?;
        Ok(Memory(file))
    }

    /// Gives the caller a descriptor for `socket`: `slot`, or else its lowest free one.
    pub(super) fn hand_in(
        &self,
        socket: &Socket,
        slot: Option<RawFd>,
        closes_on_exec: bool,
    ) -> io::Result<RawFd> {
        let fd = self.listener()?.add_fd(libc::seccomp_notif_addfd {
            id: self.notification.id,
            flags: slot.map_or(0, |_| libc::SECCOMP_ADDFD_FLAG_SETFD as u32),
            srcfd: socket.as_raw_fd().cast_unsigned(),
            newfd: slot.unwrap_or(0).cast_unsigned(),
            newfd_flags: if closes_on_exec {
                libc::O_CLOEXEC.cast_unsigned()
            } else {
                0
            },
        })?;
        Ok(fd as RawFd)
    }

    pub(super) fn answer(&self, reply: io::Result<Reply>) {
        let (val, error, flags) = match reply {
            Ok(Reply::Value(value)) => (value, 0, 0),
            Ok(Reply::Continue) => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Err(error) => (0, -error.raw_os_error().unwrap_or(libc::EINVAL), 0),
        };
        let response = libc::seccomp_notif_resp {
            id: self.notification.id,
            val,
            error,
            flags,
        };
        // It fails only if the caller or the fence has gone.
        let _ = self.listener().and_then(|it| it.respond(response));
    }

    fn listener(&self) -> io::Result<Arc<Listener>> {
        Ok(self.listener.upgrade().ok_or(Errno::NOSYS)?)
    }
}

pub(super) fn socket_inode(process: i32, fd: RawFd) -> Option<u64> {
    let target = fs::read_link(format!("/proc/{process}/fd/{fd}")).ok()?;
    let inode = target.to_str()?.strip_prefix("socket:[")?;
    inode.strip_suffix(']')?.parse().ok()
}

/// The memory of the program that made a call.
pub(super) struct Memory(File);

impl Memory {
    pub(super) fn read(&self, address: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let read = self.0.read_exact_at(&mut bytes, address);
        read.map_err(|_| Errno::FAULT)?;
        Ok(bytes)
    }

    /// Reads a structure whose fields are each one word wide.
    pub(super) fn words<const N: usize>(&self, address: u64) -> io::Result<[u64; N]> {
        let bytes = self.read(address, N * size_of::<u64>())?;
        let (words, _) = bytes.as_chunks();
        Ok(std::array::from_fn(|index| {
            u64::from_ne_bytes(words[index])
        }))
    }

    pub(super) fn write(&self, address: u64, bytes: &[u8]) -> io::Result<()> {
        let written = self.0.write_all_at(bytes, address);
        Ok(written.map_err(|_| Errno::FAULT)?)
    }
}
