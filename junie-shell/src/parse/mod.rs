//! The syntax of shell lines. Nothing here knows what a program does.
//!
//! The parsers never go back, so they take linear time, and they give up rather than guess.

mod bash;
mod cursor;
mod documents;
mod powershell;
pub(crate) mod syntax;
mod words;

use cursor::Cursor;
use syntax::{Dialect, Fault, Script};

/// The longest line that is read, in bytes.
pub(crate) const MAX_LENGTH: usize = 256 * 1024;

/// Reads a line that is nested `depth` levels deep in another.
///
/// A shell runs the commands that precede a syntax error, so they are returned with the fault.
pub(crate) fn parse(text: &str, dialect: Dialect, depth: usize) -> (Script, Option<Fault>) {
    if text.len() > MAX_LENGTH {
        return (Script::new(), Some(Fault::TooLarge));
    }
    let mut cursor = Cursor::new(text.trim_start_matches('\u{feff}'), depth);
    let mut script = Script::new();
    let outcome = match dialect {
        Dialect::Bash => cursor.whole_script(&mut script),
        Dialect::PowerShell => cursor.powershell(&mut script, None),
    };
    (script, outcome.err())
}
