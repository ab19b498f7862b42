//! The commands and scripts that a command runs.

use std::rc::Rc;

use super::arguments::Arguments;
use super::command::Command;
use super::facts::Reading;
use super::program::Runs;
use super::{find, wrapped};
use crate::arg::{Arg, Origin};
use crate::parse::syntax::{Dialect, is_name};
use crate::wildcard::is_listed;

#[derive(Debug)]
pub(crate) enum Inner {
    /// A command, in whose words `placeholder` stands for each of `values`.
    Command {
        words: Vec<Arg>,
        placeholder: String,
        values: Rc<[Arg]>,
    },
    Line {
        text: Arg,
        dialect: Dialect,
        shell: RunsIn,
    },
    /// Code in a language that is not read.
    Code(Arg),
    /// A file of code in such a language.
    File(Arg),
    /// A file of Bash, and the shell in which it runs.
    Script(Arg, RunsIn),
}

/// The shell in which a line runs.
#[derive(Debug)]
pub(crate) enum RunsIn {
    Same,
    /// A new one, with `$0`, `$1` and so on.
    Child(Vec<Arg>),
    Remote,
}

/// All that one command runs.
#[derive(Debug, Default)]
pub(crate) struct Launch {
    pub(crate) inner: Vec<Inner>,
    /// `NAME=value` for the inner command.
    pub(crate) variables: Vec<Arg>,
    /// Whether the outer command does nothing else.
    pub(crate) is_wrapper: bool,
    /// Whether running the inner command is the outer one's purpose, as with `npx`.
    pub(crate) is_runner: bool,
    /// Whether the inner command runs in a container, and so on other files.
    pub(crate) is_in_container: bool,
}

fn command(words: &[Arg]) -> Inner {
    Inner::Command {
        words: words.to_vec(),
        placeholder: String::new(),
        values: Rc::default(),
    }
}

fn line(text: Arg, shell: RunsIn) -> Inner {
    Inner::Line {
        text,
        dialect: Dialect::Bash,
        shell,
    }
}

fn child_line(text: &Arg) -> Inner {
    line(text.clone(), RunsIn::Child(Vec::new()))
}

impl Launch {
    pub(crate) fn of(outer: &Command, input: &[Arg]) -> Self {
        let whole = Reading::of(outer);
        let Reading { program, arguments } = whole.subcommand().unwrap_or(whole);
        let mut launch = Self {
            is_runner: matches!(
                program.runs,
                Runs::Tool(_) | Runs::Interpreter(_) | Runs::Guess | Runs::PackageTool(_)
            ),
            is_in_container: program.runs == Runs::Container,
            ..Self::default()
        };
        launch.inner = match program.runs {
            Runs::Nothing => Vec::new(),
            Runs::Command(_) if outer.name == "command" && arguments.has("-v -V") => Vec::new(),
            Runs::Command(skipped) => vec![command(arguments.starting_at_operand(skipped))],
            Runs::Env => vec![launch.after_variables(arguments.starting_at_operand(0))],
            Runs::Tool(subcommands) => tool(subcommands, &arguments).into_iter().collect(),
            Runs::PackageTool(subcommands) => vec![
                tool(subcommands, &arguments)
                    .unwrap_or_else(|| command(&wrapped::package_tool(outer, &arguments))),
            ],
            Runs::Guess => vec![command(wrapped::guessed(&arguments))],
            Runs::Container => vec![command(wrapped::in_container(&arguments))],
            Runs::Line(subcommand) => spelled_line(subcommand, &arguments).into_iter().collect(),
            Runs::EachLine => {
                let lines = arguments.operands().filter(|word| word.text.contains(' '));
                lines.map(child_line).collect()
            }
            Runs::Eval => {
                let count = if outer.name == "trap" { 1 } else { usize::MAX };
                vec![line(
                    Arg::joined(arguments.operands().take(count)),
                    RunsIn::Same,
                )]
            }
            Runs::Xargs => vec![xargs(&arguments, input)],
            Runs::Find => find_actions(&outer.args),
            Runs::Fd => fd_action(&arguments).into_iter().collect(),
            Runs::Shell => shell(&outer.name, &arguments, input),
            Runs::Interpreter(code_options) => interpreter(code_options, &arguments, input),
            Runs::Remote => match arguments.starting_at_operand(1) {
                [] => input
                    .iter()
                    .map(|text| line(text.clone(), RunsIn::Remote))
                    .collect(),
                words => vec![line(Arg::joined(words), RunsIn::Remote)],
            },
            Runs::WindowsLine(options) => windows_line(options, &outer.args, input),
        };
        launch
            .inner
            .retain(|inner| !matches!(inner, Inner::Command { words, .. } if words.is_empty()));
        let is_plain = !launch.inner.is_empty()
            && !arguments.may_have("--rcfile --init-file --process-slot-var");
        launch
            .inner
            .extend(arguments.values(program.lines).map(child_line));
        let is_all_read = launch
            .inner
            .iter()
            .all(|inner| matches!(inner, Inner::Command { .. } | Inner::Line { .. }));
        launch.is_wrapper = program.is_wrapper && is_plain && is_all_read && outer.is_on_the_path();
        launch
    }

    fn after_variables(&mut self, words: &[Arg]) -> Inner {
        let is_variable = |word: &&Arg| {
            word.text == "-"
                || word
                    .text
                    .split_once('=')
                    .is_some_and(|(name, _)| is_name(name))
        };
        self.variables = words.iter().take_while(is_variable).cloned().collect();
        command(&words[self.variables.len()..])
    }
}

fn find_actions(args: &[Arg]) -> Vec<Inner> {
    let found: Rc<[Arg]> = find::found(args).into();
    let action = |words: &[Arg]| Inner::Command {
        words: words.to_vec(),
        placeholder: "{}".to_owned(),
        values: Rc::clone(&found),
    };
    find::commands(args).into_iter().map(action).collect()
}

fn fd_action(arguments: &Arguments<'_>) -> Option<Inner> {
    let flag = arguments
        .flags
        .iter()
        .find(|flag| flag.is("-x --exec -X --exec-batch"))?;
    let mut words = arguments.all[flag.end..].to_vec();
    if !words.iter().any(|word| word.text.contains('{')) {
        words.push(Arg::literal("{}"));
    }
    Some(Inner::Command {
        words,
        placeholder: "{}".to_owned(),
        values: [Arg::unknown(Origin::Listing)].into(),
    })
}

fn tool(subcommands: &str, arguments: &Arguments<'_>) -> Option<Inner> {
    subcommands.split(',').find_map(|subcommand| {
        let words = || subcommand.split_ascii_whitespace();
        let count = words().count();
        let is_given = words().eq(arguments
            .operands()
            .take(count)
            .map(|operand| operand.text.as_str()));
        is_given.then(|| command(arguments.starting_at_operand(count)))
    })
}

fn spelled_line(subcommand: &str, arguments: &Arguments<'_>) -> Option<Inner> {
    let mut words = arguments.operands();
    if !subcommand.is_empty() && words.next()?.text != subcommand {
        return None;
    }
    let words = words.skip_while(|word| word.text.starts_with('-'));
    Some(child_line(&Arg::joined(
        words.filter(|word| word.text != ":::"),
    )))
}

fn xargs(arguments: &Arguments<'_>, input: &[Arg]) -> Inner {
    let mut words = arguments.starting_at_operand(0).to_vec();
    let named = arguments
        .values("-I -J --replace")
        .last()
        .map(|placeholder| placeholder.text.clone());
    let placeholder = named.or_else(|| arguments.has("-i --replace").then(|| "{}".to_owned()));
    let values: Vec<Arg> = match input.is_empty() || arguments.may_have("-a --arg-file") {
        true => vec![Arg::unknown(Origin::Computed)],
        false => input
            .iter()
            .flat_map(|value| {
                value
                    .text
                    .split_whitespace()
                    .map(|word| value.with_text(word))
            })
            .collect(),
    };
    if placeholder.is_none() && !words.is_empty() {
        words.extend(values);
        return command(&words);
    }
    Inner::Command {
        words,
        placeholder: placeholder.unwrap_or_default(),
        values: values.into(),
    }
}

fn shell(name: &str, arguments: &Arguments<'_>, input: &[Arg]) -> Vec<Inner> {
    // `-n` only checks the syntax.
    if arguments.has("-n --version --help") {
        return Vec::new();
    }
    let mut words = arguments.starting_at_operand(0);
    while let [option, rest @ ..] = words
        && option.text.starts_with('+')
    {
        words = rest;
    }
    match words {
        [text, positional @ ..] if arguments.has("-c") => {
            vec![line(text.clone(), RunsIn::Child(positional.to_vec()))]
        }
        [option, text, ..] if option.text == "-c" => vec![child_line(text)],
        [file, ..] if !arguments.has("-s") && !is_listed("- /dev/stdin", &file.text) => {
            let shell = match is_listed("source .", name) {
                true => RunsIn::Same,
                false => RunsIn::Child(words.to_vec()),
            };
            vec![Inner::Script(file.clone(), shell)]
        }
        _ if input.iter().all(|text| text.origin == Origin::Stored) => {
            input.iter().cloned().map(Inner::Code).collect()
        }
        _ => input.iter().map(child_line).collect(),
    }
}

fn interpreter(code_options: &str, arguments: &Arguments<'_>, input: &[Arg]) -> Vec<Inner> {
    if let Some(module) = arguments.leading_flags().find(|flag| flag.is("-m")) {
        let words: Vec<Arg> = module
            .value
            .iter()
            .chain(&arguments.all[module.end..])
            .cloned()
            .collect();
        return vec![command(&words)];
    }
    if arguments.leading_flags().any(|flag| flag.is(code_options)) {
        return arguments
            .values(code_options)
            .cloned()
            .map(Inner::Code)
            .collect();
    }
    // As in `deno run FILE`.
    match arguments.operands().find(|word| word.text != "run") {
        Some(file) if !is_listed("- /dev/stdin", &file.text) && arguments.separator != Some(0) => {
            vec![Inner::File(file.clone())]
        }
        _ => input.iter().cloned().map(Inner::Code).collect(),
    }
}

fn windows_line(options: &str, args: &[Arg], input: &[Arg]) -> Vec<Inner> {
    let after = |options: &str| {
        let position = args
            .iter()
            .position(|arg| is_listed(options, &arg.text.to_ascii_lowercase()))?;
        Some(&args[position + 1..])
    };
    let line = |text: Arg| Inner::Line {
        text,
        dialect: Dialect::PowerShell,
        shell: RunsIn::Child(Vec::new()),
    };
    if let Some(words) = after(options) {
        return vec![line(Arg::joined(words))];
    }
    if after("-e -ec -en -enc -encodedcommand").is_some() {
        return vec![line(Arg::unknown(Origin::Computed))];
    }
    if let Some([file, ..]) = after("-f -file") {
        return vec![Inner::File(file.clone())];
    }
    let is_parameter = |arg: &&Arg| {
        arg.text.starts_with("--")
            || is_listed(
                "-noprofile -nologo -noninteractive",
                &arg.text.to_ascii_lowercase(),
            )
    };
    match Arg::joined(args.iter().filter(|arg| !is_parameter(arg))) {
        text if text.text.is_empty() => input.iter().cloned().map(line).collect(),
        text => vec![line(text)],
    }
}
