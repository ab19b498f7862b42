//! Looks at stdin without taking what belongs to somebody else.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io::{self, IsTerminal};
use std::time::Duration;

use junie_protocol::Problem;

pub(super) use self::system::{discard_typed_input, is_keyboard};

/// How often stdin is looked at. Waiting on it would need a read, or a change of its mode.
const POLL: Duration = Duration::from_millis(25);

/// Ends when data waits in a pipe. It reads none, since a `while read` loop may share the pipe.
pub(super) async fn ignored_input() -> Problem {
    if io::stdin().is_terminal() {
        return std::future::pending().await;
    }
    while !system::has_waiting_input().await {
        tokio::time::sleep(POLL).await;
    }
    Problem::warning(
        junie_codes::STDIN_IGNORED,
        format!(
            "data waits on stdin, and Junie does not get it; add `--attach -` to send it, or `< {}` to leave it alone",
            system::NO_INPUT
        ),
    )
}

/// The next line that is typed. It is `None` at the end of the input, and once `is_wanted` is false.
pub(super) fn typed_line(is_wanted: impl Fn() -> bool) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    while is_wanted() {
        if !system::wait_for_input(POLL)? {
            continue;
        }
        if system::read(&mut line)?.is_break() {
            break;
        }
        if line.ends_with(b"\n") {
            return Ok(Some(String::from_utf8_lossy(&line).into_owned()));
        }
    }
    Ok(None)
}
