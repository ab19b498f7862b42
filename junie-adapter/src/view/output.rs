//! Writes to stdout and stderr, either of which may be closed.

use std::io::{self, Write};

use console::style;
use junie_protocol::{Event, Problem};
use junie_scrub::KnownSecrets;
use junie_session::Error;

use super::text::printable;
use crate::status::Status;

/// Shows turns. An error means that stdout takes no more.
pub(crate) trait View: Send {
    fn show(&mut self, events: &[Event]) -> io::Result<()>;

    /// Offers a person a command to run next, after the turn's last event.
    fn suggest(&mut self, _label: &str, _command: &str) {}
}

impl Status {
    /// This status, unless the output was lost. A reader that stopped reading wanted no more.
    pub(crate) fn after_writing(self, written: io::Result<()>) -> Self {
        match written {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                let message = format!("cannot write the output: {cause}; check where it goes");
                report_refusal(
                    &Error::new(junie_codes::OUTPUT_FAILED, message),
                    &Default::default(),
                );
                Self::Failed
            }
            _ => self,
        }
    }
}

/// Tells the person at the terminal.
pub(crate) fn report_refusal(error: &Error, secrets: &KnownSecrets) {
    say(&coded_line(true, error.code(), &error.to_string(), secrets));
}

pub(crate) fn problem_line(problem: &Problem, secrets: &KnownSecrets) -> String {
    coded_line(problem.fatal, &problem.code, &problem.message, secrets)
}

pub(super) fn coded_line(
    is_fatal: bool,
    code: &str,
    message: &str,
    secrets: &KnownSecrets,
) -> String {
    let label = if is_fatal {
        style("error").red()
    } else {
        style("warning").yellow()
    };
    let code = style(format!("[{}]", printable(code, secrets)))
        .dim()
        .for_stderr();
    format!(
        "{}{code}: {}",
        label.bold().for_stderr(),
        printable(message, secrets)
    )
}

/// Writes a line to stderr. A closed stderr is nobody's failure.
pub(crate) fn say(line: &str) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Writes text to stdout, which `print!` would do with a panic on a closed pipe.
pub(crate) fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_ref())?;
    stdout.flush()
}
