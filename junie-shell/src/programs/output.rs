//! What a command prints, where that can be told. It becomes the next command's input or words.

use super::arguments::Arguments;
use super::command::Command;
use super::facts::Reading;
use super::find;
use crate::arg::{Arg, Origin, UNKNOWN};
use crate::wildcard::{is_listed, matches_any};

/// The values that a command prints or reads. None means that nothing was redirected.
pub(crate) type Stream = Vec<Arg>;

/// What the shell's state gives a command to print.
pub(crate) struct Surroundings<'s> {
    pub(crate) folder: &'s Arg,
    pub(crate) project: &'s Arg,
}

/// What `mktemp` prints.
pub(crate) const NEW_TEMPORARY: &str = "/tmp/mktemp.\0";
/// The end of that path, which is the same in any folder.
pub(crate) const NEW_NAME: &str = "/mktemp.\0";

const LISTERS: &str = "ls fd fdfind get-childitem";
const GIT_LISTERS: &str = "ls-files rev-parse rev-list merge-base describe branch tag symbolic-ref";
/// These print some of the lines that they are given.
const FILTERS: &str = "cat sort uniq head tail grep egrep where-object select-object sort-object";

/// Programs, and the words with which they print variables and functions for `eval`. What they
/// print runs nothing that matters, so it counts as empty.
const SHELL_SETUP: &[(&str, &str)] = &[
    (
        "pyenv rbenv nodenv goenv jenv plenv phpenv zoxide starship",
        "init virtualenv-init",
    ),
    (
        "conda mamba micromamba direnv pixi devbox",
        "shell.* hook export shell-hook shellenv",
    ),
    ("brew", "shellenv"),
    ("kubectl helm gh npm pip docker", "completion"),
    (
        "mise rtx fnm opam poetry pdm luarocks minikube",
        "activate env path docker-env",
    ),
    ("ssh-agent dircolors", "-s -b --sh"),
];

pub(crate) fn of(command: &Command, input: &[Arg], around: &Surroundings<'_>) -> Stream {
    if prints_shell_setup(command) && !is_downloaded(input) {
        return vec![Arg::default()];
    }
    let reading = Reading::of(command);
    let subcommand = reading.subcommand();
    let uses_network = subcommand.as_ref().unwrap_or(&reading).program.uses_network;
    if uses_network || is_downloaded(input) || is_downloaded(&command.args) {
        return vec![Arg::unknown(Origin::Download)];
    }
    let known = command
        .is_on_the_path()
        .then(|| known(command, &reading, input, around));
    known
        .flatten()
        .unwrap_or_else(|| vec![Arg::unknown(Origin::Computed)])
}

fn prints_shell_setup(command: &Command) -> bool {
    let has_word = |words| {
        command
            .args
            .iter()
            .take(2)
            .any(|arg| matches_any(words, &arg.text))
    };
    let mut rows = SHELL_SETUP.iter();
    rows.any(|(programs, words)| is_listed(programs, &command.name) && has_word(words))
}

pub(crate) fn is_downloaded(values: &[Arg]) -> bool {
    values.iter().any(|value| value.origin == Origin::Download)
}

/// What `mktemp` makes.
fn new_path(arguments: &Arguments<'_>) -> Arg {
    let named = arguments.values("-p --tmpdir").last().cloned();
    let template = (arguments.operand(0)).filter(|_| !arguments.may_have("-t --tmpdir"));
    let of_template =
        template.map(|it| it.with_text(it.text.rsplit_once('/').map_or(".", |(folder, _)| folder)));
    match named.or(of_template) {
        Some(folder) => folder.with_text(format!("{}{NEW_NAME}", folder.text)),
        None => Arg::literal(NEW_TEMPORARY),
    }
}

/// The text with its `\n` as line ends, unless it has other escapes.
fn unescaped(text: &Arg) -> Option<Arg> {
    Some(text.with_text(text.text.replace("\\n", "\n"))).filter(|text| !text.text.contains('\\'))
}

fn known(
    command: &Command,
    reading: &Reading<'_>,
    input: &[Arg],
    around: &Surroundings<'_>,
) -> Option<Stream> {
    let arguments = &reading.arguments;
    let has_word = |words: &str| command.args.iter().any(|arg| is_listed(words, &arg.text));
    let names = || Arg::unknown(Origin::Listing);
    let value = match command.name.as_str() {
        "pwd" | "get-location" => around.folder.clone(),
        "mktemp" => new_path(arguments),
        "which" | "command"
            if arguments.positions.len() == 1
                && arguments.has("-v") == (command.name == "command") =>
        {
            let name = arguments
                .operand(0)
                .filter(|name| !name.text.contains('/'))?;
            name.with_text(format!("/usr/bin/{}", name.text))
        }
        "echo" if command.args.first()?.text == "-e" => {
            unescaped(&Arg::joined(&command.args[1..]))?
        }
        "echo" | "write-output" => Some(Arg::joined(&command.args))
            .filter(|text| !text.text.starts_with('-') && !text.text.contains('\\'))?,
        "printf" => match &command.args[..] {
            [only] if !only.text.contains('%') => unescaped(only)?,
            [format, lines @ ..] if format.text == "%s\\n" => {
                let mut text = Arg::default();
                for line in lines {
                    text.append(line);
                    text.text.push('\n');
                }
                text
            }
            _ => return None,
        },
        "find" if !has_word("-printf -exec -execdir") => return Some(find::found(&command.args)),
        "git" if has_word("--show-toplevel") => around.project.clone(),
        "git" if has_word("--name-only") || is_listed(GIT_LISTERS, &arguments.operand(0)?.text) => {
            names()
        }
        "grep" | "rg" if arguments.has("-l -L --files --files-with-matches") => names(),
        "tee" if !input.is_empty() => return Some(input.to_vec()),
        "cat" if command.args.is_empty() && !input.is_empty() => return Some(input.to_vec()),
        name if is_listed(LISTERS, name) => {
            let inside = |folder: &Arg| {
                let text = if folder.is_pattern {
                    folder.text.clone()
                } else {
                    format!("{}/{UNKNOWN}", folder.text)
                };
                Arg {
                    text,
                    origin: folder.origin.max(Origin::Listing),
                    ..*folder
                }
            };
            let folders: Stream = arguments
                .operands()
                .filter(|_| !name.starts_with("fd"))
                .map(inside)
                .collect();
            return Some(if folders.is_empty() {
                vec![names()]
            } else {
                folders
            });
        }
        name if is_listed(FILTERS, name) && input.first()?.origin == Origin::Listing => {
            return Some(input.to_vec());
        }
        _ => return None,
    };
    Some(vec![value])
}
