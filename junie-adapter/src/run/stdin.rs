//! Looks at stdin without taking what belongs to somebody else.

use std::io::{self, IsTerminal};
use std::time::Duration;

use junie_protocol::Problem;

/// How often stdin is looked at. Waiting on it would need a read, or a change of its mode.
const POLL: Duration = Duration::from_millis(25);

/// Ends when data waits in a pipe. It reads none, since a `while read` loop may share the pipe.
pub(super) async fn ignored_input() -> Problem {
    if io::stdin().is_terminal() {
        return std::future::pending().await;
    }
    while !system::has_waiting_input() {
        tokio::time::sleep(POLL).await;
    }
    Problem::warning(
        "junie_stdin_ignored",
        "data waits on stdin, and Junie does not get it; add `--attach -` to send it, or `< /dev/null` to leave it alone",
    )
}

/// Throws away what has been typed at the terminal so far.
pub(super) fn discard_typed_input() -> io::Result<()> {
    system::discard_typed_input()
}

/// The next line that is typed. It is `None` at the end of the input, and once `is_wanted` is false.
pub(super) fn typed_line(is_wanted: impl Fn() -> bool) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    while is_wanted() {
        if !system::wait_for_input(POLL)? {
            continue;
        }
        if system::read(&mut line)? == 0 {
            break;
        }
        if line.ends_with(b"\n") {
            return Ok(Some(String::from_utf8_lossy(&line).into_owned()));
        }
    }
    Ok(None)
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::termios::{QueueSelector, tcflush};

    pub(super) fn has_waiting_input() -> bool {
        rustix::io::ioctl_fionread(io::stdin()).is_ok_and(|bytes| bytes > 0)
    }

    pub(super) fn discard_typed_input() -> io::Result<()> {
        Ok(tcflush(io::stdin(), QueueSelector::IFlush)?)
    }

    pub(super) fn wait_for_input(wait: Duration) -> io::Result<bool> {
        let (stdin, wait) = (io::stdin(), wait.try_into().map_err(io::Error::other)?);
        let ready = rustix::io::retry_on_intr(|| {
            poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&wait))
        })?;
        Ok(ready > 0)
    }

    /// Past std's buffer, where a second line would wait to answer the next question.
    pub(super) fn read(line: &mut Vec<u8>) -> io::Result<usize> {
        let mut chunk = [0; 1024];
        let length = rustix::io::retry_on_intr(|| rustix::io::read(io::stdin(), &mut chunk))?;
        line.extend_from_slice(&chunk[..length]);
        Ok(length)
    }
}
