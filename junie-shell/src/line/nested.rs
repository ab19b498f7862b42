//! The commands, lines and scripts that a command runs.

use std::rc::Rc;

use super::walker::{WORD_COST, Walked, Walker};
use crate::action::Action;
use crate::arg::{Arg, Origin};
use crate::parse::syntax::Dialect;
use crate::programs::command::Command;
use crate::programs::inner::{Inner, RunsIn};
use crate::programs::output::Stream;
use crate::risk::Risk;
use crate::wildcard::matches_any;

/// A container has its own files and users, so only what reaches beyond them is kept.
pub(super) fn confine_to_container(action: &mut Action) {
    let reaches_out = |risk: &Risk| {
        matches!(
            risk,
            Risk::Push | Risk::Publish | Risk::Merge | Risk::Live | Risk::Data
        )
    };
    *action = Action {
        text: std::mem::take(&mut action.text),
        command: action.command.take(),
        risk: action.risk.filter(reaches_out),
        effect: action.effect,
        is_auxiliary: true,
        ..Action::default()
    };
}

impl Walker<'_> {
    /// Walks what `outer` runs, and returns its output if that is followed.
    pub(super) fn inner(
        &mut self,
        inner: &Inner,
        outer: &Rc<Command>,
        is_runner: bool,
        input: &[Arg],
    ) -> Walked<Option<Stream>> {
        match inner {
            Inner::Command {
                words,
                placeholder,
                values,
            } => {
                let words = self.filled_in(words, placeholder, values)?;
                let action = Action {
                    text: Arg::joined(&words).text,
                    runner: outer.args.ends_with(&words).then(|| Rc::clone(outer)),
                    extras: self.context.extras,
                    is_auxiliary: is_runner,
                    ..Action::default()
                };
                let Some(command) = Command::new(words, Dialect::Bash) else {
                    return Ok(None);
                };
                let walk = |walker: &mut Self| walker.command(action, command, &[], input);
                let is_same_shell = matches!(outer.name.as_str(), "command" | "builtin");
                if is_same_shell {
                    walk(self)
                } else {
                    self.apart(walk)
                }
                .map(Some)
            }
            Inner::Line {
                text,
                dialect,
                shell,
            } => self
                .inner_line(outer, text, *dialect, shell, input)
                .map(Some),
            Inner::Code(code) => Ok(self.note_download(code.origin == Origin::Download, outer)),
            Inner::File(file) => Ok(self.note_download(self.is_download(file), outer)),
            Inner::Script(file, shell) => {
                if let Some(text) = self.written_text(file) {
                    self.inner_line(outer, &Arg::literal(text), Dialect::Bash, shell, input)?;
                }
                Ok(self.note_download(self.is_download(file), outer))
            }
        }
    }

    /// Walks the program itself, if it is a shell script that the line has written.
    pub(super) fn written_program(&mut self, command: &Command, input: &[Arg]) -> Walked<()> {
        let is_for_a_shell =
            |text: &String| match text.lines().next().and_then(|line| line.strip_prefix("#!")) {
                Some(line) => line
                    .split(['/', ' '])
                    .any(|word| matches_any("sh bash zsh dash ksh", word.trim())),
                None => true,
            };
        let text = command
            .has_folder()
            .then(|| self.written_text(&command.path));
        let Some(text) = text.flatten().filter(is_for_a_shell) else {
            return Ok(());
        };
        let words = [&command.path].into_iter().chain(&command.args).cloned();
        let shell = RunsIn::Child(words.collect());
        self.nested(|walker| {
            walker.inner_line(command, &Arg::literal(text), Dialect::Bash, &shell, input)
        })
        .map(drop)
    }

    fn note_download(&mut self, is_download: bool, runner: &Command) -> Option<Stream> {
        self.actions
            .extend(is_download.then(|| Action::unreadable(&runner.path.text, Risk::Download)));
        None
    }

    fn filled_in(&mut self, words: &[Arg], placeholder: &str, values: &[Arg]) -> Walked<Vec<Arg>> {
        let mut filled = Vec::new();
        for word in words {
            self.spend(WORD_COST + word.text.len())?;
            if placeholder.is_empty() || !word.text.contains(placeholder) {
                filled.push(word.clone());
                continue;
            }
            let count = word.text.matches(placeholder).count();
            for value in values {
                self.spend(WORD_COST + word.text.len() + count * value.text.len())?;
                let origin = value.origin.max(word.origin).max(Origin::Resolved);
                filled.push(Arg {
                    origin,
                    ..value.with_text(word.text.replace(placeholder, &value.text))
                });
            }
        }
        Ok(filled)
    }

    fn inner_line(
        &mut self,
        outer: &Command,
        text: &Arg,
        dialect: Dialect,
        shell: &RunsIn,
        input: &[Arg],
    ) -> Walked<Stream> {
        if text.origin > Origin::Listing {
            let unreadable = if text.origin == Origin::Download {
                Risk::Download
            } else {
                Risk::Computed
            };
            self.actions.push(Action::unreadable(
                &format!("{} {}", outer.name, text.text),
                unreadable,
            ));
            if text.text.len() == 1 {
                return Ok(vec![text.clone()]);
            }
        }
        self.context.dialect = dialect;
        self.context.is_remote |= matches!(shell, RunsIn::Remote);
        // A script that came as the input has used it up.
        let input = if input.contains(text) { &[] } else { input };
        if matches!(shell, RunsIn::Same) {
            return self.line(&text.text, input);
        }
        self.apart(|walker| {
            walker.state = walker.state.of_child(walker.shell);
            if let RunsIn::Child(positional) = shell {
                let numbered = positional
                    .iter()
                    .enumerate()
                    .map(|(number, value)| (number.to_string(), value.clone()));
                walker.state.variables.extend(numbered);
            }
            walker.line(&text.text, input)
        })
    }
}
