//! The command that continues a session.

use std::borrow::Cow;

use clap::parser::ValueSource;
use clap::{Arg, CommandFactory};
use junie_env::SessionName;
use junie_hooks::Shell;

use crate::cli::{Cli, RunArgs};

/// These belong to one prompt, or are replaced by the session's name.
const NOT_REPEATED: [&str; 4] = ["attach", "session", "resume", "recover"];

/// Flags last for one turn, so it repeats all that were given. Without a guard's flag, the next
/// turn could write.
pub(super) fn next_command(args: &RunArgs, name: &SessionName, more: Option<&str>) -> String {
    let mut words = vec![
        "junie-adapter run".to_owned(),
        flag("session", name.as_str()),
    ];
    words.extend(more.map(str::to_owned));
    let program = Cli::command();
    let flags = program
        .find_subcommand("run")
        .into_iter()
        .flat_map(|run| run.get_arguments());
    words.extend(flags.flat_map(|arg| as_given(arg, args)));
    words.push("\"…\"".to_owned());
    if !args.extra_options.is_empty() {
        words.push("--".to_owned());
        words.extend(
            args.extra_options
                .iter()
                .map(|option| shell_word(option).into_owned()),
        );
    }
    words.join(" ")
}

fn as_given(arg: &Arg, args: &RunArgs) -> Vec<String> {
    let (matches, id) = (&args.given.0, arg.get_id().as_str());
    let name = arg.get_long().filter(|name| !NOT_REPEATED.contains(name));
    let Some(name) = name.filter(|_| matches.value_source(id) == Some(ValueSource::CommandLine))
    else {
        return Vec::new();
    };
    if !arg.get_action().takes_values() {
        return vec![format!("--{name}")];
    }
    let values = matches.get_raw(id).into_iter().flatten();
    values
        .map(|value| flag(name, &value.to_string_lossy()))
        .collect()
}

fn flag(name: &str, value: &str) -> String {
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!("--{name}{separator}{}", shell_word(value))
}

fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "_-./:=".contains(character);
    if !text.is_empty() && !text.starts_with('=') && text.chars().all(is_plain) {
        return text.into();
    }
    let quoted = Shell::CURRENT
        .join(&[text])
        .unwrap_or_else(|_| "…".to_owned());
    quoted.trim_start_matches('@').to_owned().into()
}
