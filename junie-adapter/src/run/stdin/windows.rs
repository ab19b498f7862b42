//! Stdin on Windows.
#![allow(unsafe_code, reason = "std cannot look into a pipe")]

use std::io::{self, IsTerminal};
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Pipes::PeekNamedPipe;

use super::{Offer, POLL, offer_of_file};

pub(super) const NO_INPUT: &str = "NUL";

pub(super) fn offer(patience: Duration) -> io::Result<Offer> {
    if io::stdin().is_terminal() {
        return Ok(Offer::Nothing);
    }
    let began = Instant::now();
    loop {
        match bytes_in_pipe() {
            Ok(0) if began.elapsed() < patience => std::thread::sleep(POLL),
            Ok(0) => return Ok(Offer::Silent),
            Ok(_) => return Ok(Offer::Data),
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return Ok(Offer::Nothing),
            Err(_) => return offer_of_file(&io::stdin().as_handle().try_clone_to_owned()?.into()),
        }
    }
}

/// It fails if stdin is no pipe, or one that is empty and closed.
fn bytes_in_pipe() -> io::Result<u32> {
    let mut bytes = 0;
    // SAFETY: `bytes` outlives the call, which is given no buffer.
    check(unsafe { PeekNamedPipe(stdin(), null_mut(), 0, null_mut(), &mut bytes, null_mut()) })?;
    Ok(bytes)
}

fn stdin() -> HANDLE {
    io::stdin().as_raw_handle()
}

pub(crate) fn check(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
