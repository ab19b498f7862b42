//! Takes the terminal back from a child that was killed while it had changed it.

use std::fs::File;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;

use super::signals::send;

pub(super) struct Terminal {
    device: File,
    modes: libc::termios,
}

impl Terminal {
    /// `None` if this process has no terminal.
    pub(super) fn remember() -> Option<Self> {
        let device = File::open("/dev/tty").ok()?;
        let mut modes = MaybeUninit::uninit();
        // SAFETY: the descriptor is open, and `modes` is read only if the call has filled it.
        let modes = unsafe {
            let is_filled = libc::tcgetattr(device.as_raw_fd(), modes.as_mut_ptr()) == 0;
            is_filled.then(|| modes.assume_init())?
        };
        Some(Self { device, modes })
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let device = self.device.as_raw_fd();
        // SAFETY: neither call takes a pointer.
        let (foreground, ours) = unsafe { (libc::tcgetpgrp(device), libc::getpgrp()) };
        // A living group, such as the user's shell after `bg`, keeps the terminal.
        if foreground != ours && (foreground <= 0 || send(-foreground, 0)) {
            return;
        }
        // SAFETY: every pointer is to a local or a field that outlives the calls, and both signal
        // sets are filled before they are read. SIGTTOU is blocked in this thread alone, since
        // it would stop a background process that changes the terminal.
        unsafe {
            let (mut blocked, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
            libc::sigemptyset(blocked.as_mut_ptr());
            libc::sigaddset(blocked.as_mut_ptr(), libc::SIGTTOU);
            libc::pthread_sigmask(libc::SIG_BLOCK, blocked.as_ptr(), before.as_mut_ptr());
            libc::tcsetpgrp(device, ours);
            libc::tcsetattr(device, libc::TCSANOW, &self.modes);
            libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), std::ptr::null_mut());
        }
    }
}
