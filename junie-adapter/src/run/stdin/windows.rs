//! Stdin on Windows. The console's own read of a line cannot be given up, so this reads keys.
#![allow(
    unsafe_code,
    reason = "std has no console events, and cannot look into a pipe"
)]

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{HANDLE, WAIT_FAILED, WAIT_OBJECT_0};
use windows_sys::Win32::System::Console as console;
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::WaitForSingleObject;

use super::{Offer, POLL, offer_of_file};

pub(super) const NO_INPUT: &str = "NUL";

const BACKSPACE: u8 = 0x08;
/// Windows' end of input.
const CTRL_Z: u8 = 0x1a;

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

/// std also takes the pipe of an MSYS terminal for one, but no keys can be read from that.
pub(crate) fn is_keyboard() -> bool {
    // SAFETY: the number outlives the call.
    unsafe { console::GetConsoleMode(stdin(), &mut 0) != 0 }
}

pub(crate) fn discard_typed_input() -> io::Result<()> {
    // SAFETY: the call takes no pointer.
    check(unsafe { console::FlushConsoleInputBuffer(stdin()) })
}

pub(super) fn wait_for_input(wait: Duration) -> io::Result<bool> {
    let milliseconds = wait.as_millis().try_into().map_err(io::Error::other)?;
    // SAFETY: the call takes no pointer.
    match unsafe { WaitForSingleObject(stdin(), milliseconds) } {
        WAIT_FAILED => Err(io::Error::last_os_error()),
        outcome => Ok(outcome == WAIT_OBJECT_0),
    }
}

/// Applies one key to `line`, and echoes it. It breaks at the end of the input.
pub(super) fn read(line: &mut Vec<u8>) -> io::Result<ControlFlow<()>> {
    let typed = match next_character()?.map(u8::try_from) {
        Some(Ok(CTRL_Z)) => return Ok(ControlFlow::Break(())),
        Some(Ok(BACKSPACE)) => {
            if line.pop().is_some() {
                io::stderr().write_all(&[BACKSPACE, b' ', BACKSPACE])?;
            }
            return Ok(ControlFlow::Continue(()));
        }
        None => return Ok(ControlFlow::Continue(())),
        Some(Ok(b'\r' | b'\n')) => b'\n',
        Some(Ok(plain @ b' '..=b'~')) => plain,
        // No answer has such a character, and leaving it out could make one.
        Some(_) => b'?',
    };
    line.push(typed);
    io::stderr().write_all(&[typed])?;
    Ok(ControlFlow::Continue(()))
}

/// `None` for any other event, such as Shift, a key that goes up, or the mouse.
fn next_character() -> io::Result<Option<u16>> {
    let mut record = console::INPUT_RECORD::default();
    // SAFETY: there is room for the one record that is asked for.
    check(unsafe { console::ReadConsoleInputW(stdin(), &mut record, 1, &mut 0) })?;
    if u32::from(record.EventType) != console::KEY_EVENT {
        return Ok(None);
    }
    // SAFETY: it is a key's event, and the wide call has filled it.
    let (is_down, character) = unsafe {
        let key = record.Event.KeyEvent;
        (key.bKeyDown != 0, key.uChar.UnicodeChar)
    };
    Ok((is_down && character != 0).then_some(character))
}

fn stdin() -> HANDLE {
    io::stdin().as_raw_handle()
}

fn check(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
