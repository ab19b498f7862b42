//! What people and scripts read of a turn.

mod human;
mod json;
mod printer;
pub(crate) mod status_line;
pub(crate) mod text;

use std::io::{self, Write};

use console::style;
use junie_protocol::{Event, Exit, Outcome, Problem};
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;

pub(crate) use human::HumanView;
pub(crate) use json::JsonView;
pub(crate) use printer::Printer;

use crate::status::Status;

/// Shows one turn. An error means that stdout takes no more.
pub(crate) trait View: Send {
    fn show(&mut self, events: &[Event]) -> io::Result<()>;
    fn finish(&mut self, outcome: &Outcome) -> io::Result<()>;
}

/// Tells the person at the terminal.
pub(crate) fn report_refusal(error: &Error, secrets: &KnownSecrets) {
    let problem = Problem::fatal(error.code(), error.to_string());
    say(&problem_line(&problem, secrets));
}

/// The events of a turn that never started.
pub(crate) fn refusal_events(error: &Error, secrets: &KnownSecrets) -> Vec<Event> {
    let problem = Problem::fatal(error.code(), secrets.scrub(&error.to_string()));
    vec![
        Event::Error(problem),
        Event::Stop,
        Event::Exit(Exit::new(Status::Refused as i32)),
    ]
}

/// Tells a script too, which reads only stdout.
pub(crate) fn refuse_in_json(error: Error, secrets: &KnownSecrets) -> Error {
    let _ = JsonView::default().show(&refusal_events(&error, secrets));
    error
}

pub(crate) fn problem_line(problem: &Problem, secrets: &KnownSecrets) -> String {
    let label = if problem.fatal {
        style("error").red()
    } else {
        style("warning").yellow()
    };
    let code = style(format!("[{}]", problem.code)).dim().for_stderr();
    let message = text::printable(&problem.message, secrets);
    format!("{}{code}: {message}", label.bold().for_stderr())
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
