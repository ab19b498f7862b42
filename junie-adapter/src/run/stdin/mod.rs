//! Looks at stdin without taking what belongs to somebody else.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::fs::File;
use std::io::{self, Seek};
use std::time::Duration;

use junie_protocol::Problem;

#[cfg(windows)]
pub(super) use self::system::check;
#[cfg(unix)]
pub(super) use self::system::wait_for_input;

/// How often stdin is looked at. Waiting on it would need a read, or a change of its mode.
const POLL: Duration = Duration::from_millis(25);
/// Some hosts leave a pipe open and never write to it, so it cannot be waited for.
const PATIENCE: Duration = Duration::from_secs(3);

/// What stdin has to offer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Offer {
    /// A terminal, an empty pipe or file, or a file that something else has begun to read.
    Nothing,
    /// A pipe or socket that is open, and has no data yet.
    Silent,
    Data,
}

/// Waits a while for a silent pipe. It reads nothing.
pub(super) fn offer() -> Offer {
    system::offer(PATIENCE).unwrap_or(Offer::Nothing)
}

/// Ends when data arrives on a pipe that was silent at the start of the turn.
pub(super) async fn late_input() -> Problem {
    loop {
        // On Windows, a look at a pipe waits for any read that another process has begun.
        match tokio::task::spawn_blocking(|| system::offer(Duration::ZERO)).await {
            Ok(Ok(Offer::Data)) => break,
            Ok(Ok(Offer::Silent)) => tokio::time::sleep(POLL).await,
            _ => std::future::pending().await,
        }
    }
    Problem::fatal(
        junie_codes::STDIN_IGNORED,
        format!(
            "data arrived on stdin after the turn had started without it; add `--attach -` to wait for it, or `< {}` if it is not meant for Junie",
            system::NO_INPUT
        ),
    )
}

/// A file that is not at its start belongs to whoever has read from it, such as a `while read` loop.
fn offer_of_file(mut file: &File) -> io::Result<Offer> {
    let is_unread = file.stream_position()? == 0 && file.metadata()?.len() > 0;
    Ok(if is_unread {
        Offer::Data
    } else {
        Offer::Nothing
    })
}
