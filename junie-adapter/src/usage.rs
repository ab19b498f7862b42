//! Parses the command line, and reports mistakes without repeating what could be a key.

use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser};
use junie_scrub::{KnownSecrets, Scrub, Scrubber};
use junie_session::Error;

use crate::cli::{Cli, Command, SetupArgs, with_secrets_of};
use crate::status::Status;
use crate::view;

/// After help or a mistake, both of which it prints, the error is the status to exit with.
pub(crate) fn parse(secrets: &KnownSecrets) -> Result<Command, Status> {
    if let Some(command) = with_any_prompt() {
        return Ok(command);
    }
    Cli::try_parse()
        .map(|cli| cli.command)
        .map_err(|error| report(error, secrets))
}

/// A prompt may start with `-`, as a list does. One such word alone is a misspelt flag.
fn with_any_prompt() -> Option<Command> {
    let allow_hyphen =
        |run: clap::Command| run.mut_arg("prompt", |arg| arg.allow_hyphen_values(true));
    let matches = Cli::command()
        .mut_subcommand("run", allow_hyphen)
        .try_get_matches()
        .ok()?;
    let command = Cli::from_arg_matches(&matches).ok()?.command;
    let is_flag =
        |word: &str| word.len() > 1 && word.starts_with('-') && !word.contains(char::is_whitespace);
    match &command {
        Command::Run(args) if args.prompt.as_deref().is_some_and(is_flag) => None,
        _ => Some(command),
    }
}

fn report(mut error: clap::Error, secrets: &KnownSecrets) -> Status {
    match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            return Status::Success.after_writing(error.print());
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            return Status::Refused.after_writing(error.print());
        }
        _ => {}
    }
    let secrets = &with_secrets_of(&likely_configs(), secrets);
    // clap's tip is to put the word after `--`, where Junie would get it.
    error.remove(ContextKind::Suggested);
    let is_stray_word = matches!(
        (error.kind(), error.get(ContextKind::InvalidArg)),
        (ErrorKind::UnknownArgument, Some(ContextValue::String(word))) if !word.starts_with('-')
    );
    let message = if is_stray_word {
        "there is one argument too many; put a prompt or a shell line in quotes, and repeat a flag for each of its values".to_owned()
    } else {
        let rendered = error.render().to_string();
        let message = rendered.trim_start_matches("error: ").trim_end();
        Scrubber::new(secrets.clone()).scrub(message).into_owned()
    };
    view::report_refusal(&Error::new(junie_codes::USAGE, message), secrets);
    Status::Refused
}

/// The config files of a command line that does not parse. A pipe is left alone, since it may hang.
fn likely_configs() -> Vec<PathBuf> {
    let words: Vec<PathBuf> = std::env::args_os().map(PathBuf::from).collect();
    let after_flag = words
        .windows(2)
        .filter(|pair| pair[0].as_os_str() == "--config")
        .map(|pair| pair[1].clone());
    let joined = words
        .iter()
        .filter_map(|word| Some(word.to_str()?.strip_prefix("--config=")?.into()));
    let files = SetupArgs::default()
        .config_files()
        .into_iter()
        .chain(after_flag)
        .chain(joined);
    files.filter(|file| file.is_file()).collect()
}
