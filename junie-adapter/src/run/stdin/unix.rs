//! Stdin on Unix, where the terminal edits and echoes a line.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::termios::{QueueSelector, tcflush};

use super::{Offer, offer_of_file};

pub(super) const NO_INPUT: &str = "/dev/null";

pub(super) fn offer(patience: Duration) -> io::Result<Offer> {
    let stdin = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let kind = stdin.metadata()?.file_type();
    if kind.is_file() {
        return offer_of_file(&stdin);
    }
    if !kind.is_fifo() && !kind.is_socket() {
        return Ok(Offer::Nothing);
    }
    if !wait_for_input(patience)? {
        return Ok(Offer::Silent);
    }
    Ok(match rustix::io::ioctl_fionread(&stdin)? {
        0 => Offer::Nothing,
        _ => Offer::Data,
    })
}

pub(crate) fn is_keyboard() -> bool {
    io::stdin().is_terminal()
}

pub(crate) fn discard_typed_input() -> io::Result<()> {
    Ok(tcflush(io::stdin(), QueueSelector::IFlush)?)
}

pub(super) fn wait_for_input(wait: Duration) -> io::Result<bool> {
    let (stdin, wait) = (io::stdin(), wait.try_into().map_err(io::Error::other)?);
    let ready =
        rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&wait)))?;
    Ok(ready > 0)
}

/// Past std's buffer, where a second line would wait to answer the next question. It breaks at the
/// end of the input.
pub(super) fn read(line: &mut Vec<u8>) -> io::Result<ControlFlow<()>> {
    let mut chunk = [0; 1024];
    let length = rustix::io::retry_on_intr(|| rustix::io::read(io::stdin(), &mut chunk))?;
    line.extend_from_slice(&chunk[..length]);
    Ok(match length {
        0 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    })
}
