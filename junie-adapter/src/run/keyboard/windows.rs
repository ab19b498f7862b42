//! The keyboard on Windows. The console's own read of a line cannot be given up, so this reads keys.
#![allow(unsafe_code, reason = "std has no console events")]

use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::os::windows::io::AsRawHandle;
use std::time::Duration;

use windows_sys::Win32::Foundation::{WAIT_FAILED, WAIT_OBJECT_0};
use windows_sys::Win32::System::Console as console;
use windows_sys::Win32::System::Threading::WaitForSingleObject;

use crate::run::stdin::check;

const BACKSPACE: u8 = 0x08;
/// Windows' end of input.
const CTRL_Z: u8 = 0x1a;

pub(crate) struct Keyboard(File);

impl Keyboard {
    /// The console that stderr goes to, whatever stdin is.
    pub(crate) fn open() -> Option<Self> {
        // std also takes the pipe of an MSYS terminal for one, but no keys can be read from that.
        // SAFETY: the number outlives the call.
        check(unsafe { console::GetConsoleMode(io::stderr().as_raw_handle(), &mut 0) }).ok()?;
        File::options()
            .read(true)
            .write(true)
            .open("CONIN$")
            .ok()
            .map(Self)
    }

    pub(crate) fn discard_typed_input(&self) -> io::Result<()> {
        // SAFETY: the call takes no pointer.
        check(unsafe { console::FlushConsoleInputBuffer(self.0.as_raw_handle()) })
    }

    pub(super) fn wait_for_input(&self, wait: Duration) -> io::Result<bool> {
        let milliseconds = wait.as_millis().try_into().map_err(io::Error::other)?;
        // SAFETY: the call takes no pointer.
        match unsafe { WaitForSingleObject(self.0.as_raw_handle(), milliseconds) } {
            WAIT_FAILED => Err(io::Error::last_os_error()),
            outcome => Ok(outcome == WAIT_OBJECT_0),
        }
    }

    /// Applies one key to `line`, and echoes it. It breaks at the end of the input.
    pub(super) fn read(&self, line: &mut Vec<u8>) -> io::Result<ControlFlow<()>> {
        let typed = match self.next_character()?.map(u8::try_from) {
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
            // Leaving such a character out could turn the line into another answer.
            Some(_) => b'?',
        };
        line.push(typed);
        io::stderr().write_all(&[typed])?;
        Ok(ControlFlow::Continue(()))
    }

    /// `None` for any other event, such as Shift, a key that goes up, or the mouse.
    fn next_character(&self) -> io::Result<Option<u16>> {
        let mut record = console::INPUT_RECORD::default();
        // SAFETY: there is room for the one record that is asked for.
        check(unsafe {
            console::ReadConsoleInputW(self.0.as_raw_handle(), &mut record, 1, &mut 0)
        })?;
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
}
