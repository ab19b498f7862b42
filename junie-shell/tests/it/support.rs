//! A shell in a made-up project, and short views of what it reads.

use junie_shell::{Action, Dialect, Risk, Shell};

/// A line that starts with `PS> ` is PowerShell.
pub(crate) fn read(line: &str) -> Vec<Action> {
    let shell = Shell::new("/home/pat/shop", "/home/pat");
    match line.strip_prefix("PS> ") {
        Some(line) => shell.read(line, Dialect::PowerShell),
        None => shell.read(line, Dialect::Bash),
    }
}

/// Each command after expansion.
pub(crate) fn commands(line: &str) -> Vec<String> {
    let actions = read(line);
    let commands = actions.iter().filter_map(|action| action.command.as_ref());
    commands.map(|command| command.text()).collect()
}

pub(crate) fn files(line: &str) -> Vec<String> {
    let actions = read(line);
    let files = actions.iter().flat_map(|action| &action.files);
    files.map(|file| file.location.text().to_owned()).collect()
}

pub(crate) fn risk(line: &str) -> Option<Risk> {
    (read(line).iter()).find_map(|action| action.unreadable.or(action.risk))
}
