//! Finds the command behind a program whose arguments the tables do not describe in full.

use super::arguments::Arguments;
use super::command::Command;
use super::{names, tables};
use crate::arg::Arg;
use crate::wildcard::is_listed;

/// Programs whose names are also common subcommands or tasks, as in `biome format`.
const ALSO_SUBCOMMANDS: &str = "format install service mount umount auto pass task dep cap shutdown \
    reboot halt patch split source . eval exec test env set export script watch security defaults \
    reg trash render stack port snap hub cross start type command time";
/// What `pnpm` and its kind do themselves. Any other word names a script or a tool.
const PACKAGE_COMMANDS: &str = "add i ci remove rm uninstall un update up upgrade link unlink list ls \
    why info view outdated audit create init pack config cache store build lint patch global npm";

/// The options of `docker run` and `docker exec` that take no value. There are fewer of these.
const CONTAINER_SWITCHES: &str = "--rm --detach --interactive --tty --no-TTY --no-tty --privileged --init \
    --no-deps --build --service-ports --use-aliases --remove-orphans --read-only --quiet --quiet-pull";

fn can_be_a_program(word: &Arg) -> bool {
    word.is_known() && !word.text.starts_with('-') && !is_listed(ALSO_SUBCOMMANDS, &word.text)
}

/// What an unknown program seems to run: `rtk git push`, `aws-vault exec prod -- aws s3 rb`.
pub(super) fn guessed<'a>(arguments: &Arguments<'a>) -> &'a [Arg] {
    let is_known_program = |number: &usize| {
        let word = arguments.operand(*number);
        word.is_some_and(|word| can_be_a_program(word) && tables::is_known(&word.text))
    };
    let run = (arguments.operands().take(2)).position(|word| is_listed("run exec x", &word.text));
    let start = match (run, arguments.separator) {
        (Some(_), Some(separator)) => Some(separator),
        (Some(run), None) => (run + 1..run + 4).find(is_known_program).or(Some(run + 1)),
        (None, separator) => {
            // The first operand may be the value of an option, as in `retry -t 3 git push`.
            let first = usize::from(arguments.may_be_a_value(0, ""));
            let option = (arguments.flags.iter()).find(|flag| flag.is("-c --command --exec"));
            let after_option =
                option.and_then(|flag| arguments.positions.binary_search(&flag.end).ok());
            (0..=first)
                .chain(separator)
                .chain(after_option)
                .find(is_known_program)
        }
    };
    let words = start.map_or(&[][..], |start| arguments.starting_at_operand(start));
    match words.first() {
        Some(first) if can_be_a_program(first) || is_listed("env time", &first.text) => words,
        _ => &[],
    }
}

/// The tool of a package that `pnpm prisma migrate` or `npm run cdk -- deploy` runs.
pub(super) fn package_tool(manager: &Command, arguments: &Arguments<'_>) -> Vec<Arg> {
    let position = names::script_position(arguments);
    let words = arguments.starting_at_operand(position);
    let is_tool = |word: &Arg| can_be_a_program(word) && !is_listed(PACKAGE_COMMANDS, &word.text);
    let needs_run = manager.name == "npm" && position == 0;
    match words {
        [tool, ..] if needs_run || !is_tool(tool) => Vec::new(),
        [tool, separator, rest @ ..] if separator.text == "--" => {
            [std::slice::from_ref(tool), rest].concat()
        }
        _ => words.to_vec(),
    }
}

/// What follows the container or the image in `docker [compose] exec|run`.
pub(super) fn in_container<'a>(arguments: &Arguments<'a>) -> &'a [Arg] {
    let is_group = |number: usize, word: &Arg| {
        is_listed("compose container", &word.text) || arguments.may_be_a_value(number, "")
    };
    let is_verb = |word: &Arg| is_listed("exec run", &word.text);
    let mut operands = arguments.operands().enumerate();
    let verb = operands.find(|(number, word)| is_verb(word) || !is_group(*number, word));
    let Some((number, _)) = verb.filter(|(_, word)| is_verb(word)) else {
        return &[];
    };
    let mut words = &arguments.starting_at_operand(number)[1..];
    while let [option, rest @ ..] = words {
        let Some(letters) = option.text.strip_prefix('-') else {
            return rest;
        };
        let takes_value = match letters.starts_with('-') {
            true => !letters.contains('=') && !is_listed(CONTAINER_SWITCHES, &option.text),
            false => {
                letters
                    .trim_start_matches(['d', 'i', 't', 'T', 'P', 'q'])
                    .len()
                    == 1
            }
        };
        words = rest.get(usize::from(takes_value)..).unwrap_or_default();
    }
    &[]
}
