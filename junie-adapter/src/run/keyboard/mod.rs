//! Reads what a person types, in a way that can be given up.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io;
use std::time::Duration;

pub(super) use self::system::Keyboard;

/// How soon a question that has closed gives the terminal back.
const POLL: Duration = Duration::from_millis(25);

impl Keyboard {
    /// The next line that is typed. It is `None` at the end of the input, and once `is_wanted` is false.
    pub(super) fn typed_line(&self, is_wanted: impl Fn() -> bool) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        while is_wanted() {
            if !self.wait_for_input(POLL)? {
                continue;
            }
            if self.read(&mut line)?.is_break() {
                break;
            }
            if line.ends_with(b"\n") {
                return Ok(Some(String::from_utf8_lossy(&line).into_owned()));
            }
        }
        Ok(None)
    }
}
