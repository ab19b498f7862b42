//! The keyboard on Unix, where the terminal edits and echoes a line.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::time::Duration;

use rustix::termios::{QueueSelector, tcflush, tcgetpgrp};

pub(crate) struct Keyboard(File);

fn own_copy(stream: impl AsFd) -> Option<File> {
    stream.as_fd().try_clone_to_owned().ok().map(File::from)
}

impl Keyboard {
    /// Stdin if it is a terminal. If data comes in there, it is the controlling terminal.
    pub(crate) fn open() -> Option<Self> {
        let stdin = own_copy(io::stdin())?;
        if stdin.is_terminal() {
            return Some(Self(stdin));
        }
        // `</dev/null` says that nobody is there, and a job in the background is stopped if it reads.
        let has_data = !stdin.metadata().ok()?.file_type().is_char_device();
        let is_in_foreground = tcgetpgrp(io::stderr()).ok()? == rustix::process::getpgrp();
        if !has_data || !is_in_foreground {
            return None;
        }
        // macOS cannot poll `/dev/tty`.
        match cfg!(target_os = "macos") {
            true => own_copy(io::stderr()).map(Self),
            false => File::open("/dev/tty").ok().map(Self),
        }
    }

    pub(crate) fn discard_typed_input(&self) -> io::Result<()> {
        Ok(tcflush(&self.0, QueueSelector::IFlush)?)
    }

    pub(super) fn wait_for_input(&self, wait: Duration) -> io::Result<bool> {
        crate::run::stdin::wait_for_input(&self.0, wait)
    }

    /// It has no buffer, where a second line would wait to answer the next question. It breaks at
    /// the end of the input.
    pub(super) fn read(&self, line: &mut Vec<u8>) -> io::Result<ControlFlow<()>> {
        let mut chunk = [0; 1024];
        let length = rustix::io::retry_on_intr(|| rustix::io::read(&self.0, &mut chunk))?;
        line.extend_from_slice(&chunk[..length]);
        Ok(match length {
            0 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        })
    }
}
