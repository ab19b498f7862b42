//! Signals to and from single processes.

use std::mem::MaybeUninit;
use std::{io, ptr};

use libc::pid_t;

/// Whether a process with this id exists.
pub fn is_alive(pid: u32) -> bool {
    let Ok(pid @ 1..) = pid_t::try_from(pid) else {
        return false;
    };
    send(pid, 0) || io::Error::last_os_error().raw_os_error() == Some(libc::EPERM)
}

/// Whether this process ignores the signal with this number, as it does SIGHUP under `nohup`.
/// Ask before listening for the signal, which replaces the ignore.
pub fn is_ignored(signal: i32) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action the call only writes to `action`, for which zeroes are valid.
    unsafe {
        libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Returns after SIGCONT.
pub(crate) fn suspend_this_process() {
    // SAFETY: `raise` takes an integer and touches no memory. It is aimed at this thread, so
    // that this thread cannot run on before the others have stopped.
    unsafe { libc::raise(libc::SIGSTOP) };
}

/// A negative target is a process group.
pub(super) fn send(target: pid_t, signal: i32) -> bool {
    // SAFETY: `kill` takes two integers and touches no memory.
    unsafe { libc::kill(target, signal) == 0 }
}
