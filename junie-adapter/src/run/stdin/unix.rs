//! Stdin on Unix.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};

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
    if !wait_for_input(&stdin, patience)? {
        return Ok(Offer::Silent);
    }
    Ok(match rustix::io::ioctl_fionread(&stdin)? {
        0 => Offer::Nothing,
        _ => Offer::Data,
    })
}

pub(crate) fn wait_for_input(input: &File, wait: Duration) -> io::Result<bool> {
    let wait = wait.try_into().map_err(io::Error::other)?;
    let ready =
        rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(input, PollFlags::IN)], Some(&wait)))?;
    Ok(ready > 0)
}
