//! Simple commands: their redirections, their files, and what they run in turn.

use std::rc::Rc;

use super::state::State;
use super::walker::{WORD_COST, Walked, Walker};
use crate::action::{Action, Effect};
use crate::arg::{Arg, Origin};
use crate::file_use::{Access, FileUse};
use crate::parse::syntax::{Assignment, Dialect, Redirect, Stage, Word};
use crate::programs::command::Command;
use crate::programs::facts::Facts;
use crate::programs::inner::{Inner, Launch, RunsIn};
use crate::programs::output::{self, Stream, Surroundings, is_downloaded};
use crate::programs::variables::changes_behavior;
use crate::risk::Risk;

impl Walker<'_> {
    /// Starts a stage's action with its redirections, and returns the input that they give it.
    pub(super) fn redirect(&mut self, stage: &Stage) -> Walked<(Action, Option<Stream>)> {
        let mut action = Action {
            text: stage.text.clone(),
            extras: self.context.extras,
            ..Action::default()
        };
        let mut input = None;
        for redirect in &stage.redirects {
            let (word, access) = match redirect {
                Redirect::Text(text) => {
                    input = Some(vec![
                        self.single_value(text.get().map_or(&[], Vec::as_slice))?,
                    ]);
                    continue;
                }
                Redirect::Read(word) => (word, Access::Read),
                Redirect::Write(word) | Redirect::Duplicate(word) => (word, Access::Write),
            };
            for path in self.values(std::slice::from_ref(word))? {
                let is_descriptor = path
                    .text
                    .bytes()
                    .all(|byte| byte.is_ascii_digit() || byte == b'-');
                if access == Access::Read {
                    input = Some(vec![Arg::unknown(if self.is_download(&path) {
                        Origin::Download
                    } else {
                        Origin::Stored
                    })]);
                }
                if !(is_descriptor && matches!(redirect, Redirect::Duplicate(_))) {
                    self.add_file(&mut action, &path, access)?;
                }
            }
        }
        action.extras.has_output_file |= action.files.iter().any(|file| file.access.changes());
        Ok((action, input))
    }

    fn add_file(&mut self, action: &mut Action, path: &Arg, access: Access) -> Walked<()> {
        let is_null_of_windows =
            self.context.dialect == Dialect::PowerShell && path.text.eq_ignore_ascii_case("nul");
        for location in self.state.locate(path) {
            self.spend(WORD_COST + location.text().len())?;
            if !location.is_device() && !is_null_of_windows {
                action.files.push(FileUse { location, access });
            }
        }
        Ok(())
    }

    fn is_download(&self, path: &Arg) -> bool {
        let is_fetched = || {
            self.state
                .locate(path)
                .iter()
                .any(|file| self.downloads.contains(file.text()))
        };
        let is_address = path.text.starts_with("https://") || path.text.starts_with("http://");
        is_address
            || path.origin == Origin::Download
            || (!self.downloads.is_empty() && is_fetched())
    }

    /// Redirections or assignments that stand alone.
    pub(super) fn push_without_command(&mut self, action: Action) {
        let is_auxiliary = action.files.iter().all(|file| !file.access.changes());
        self.actions.push(Action {
            effect: Effect::Reads,
            is_auxiliary,
            is_about_files: true,
            ..action
        });
    }

    pub(super) fn simple(
        &mut self,
        mut action: Action,
        assignments: &[Assignment],
        words: &[Word],
        input: &[Arg],
    ) -> Walked<Stream> {
        let words = self.values(words)?;
        let command = Command::new(words, self.context.dialect);
        let mut variables = Vec::new();
        for Assignment { name, value } in assignments {
            let value = self.single_value(value)?;
            match command {
                Some(_) => variables.push(value.with_text(format!("{name}={}", value.text))),
                None => self.assign(name, value),
            }
        }
        let Some(command) = command else {
            if !action.files.is_empty() {
                self.push_without_command(action);
            }
            return Ok(vec![Arg::unknown(Origin::Computed)]);
        };
        // `IFS= read` is how a line is read whole.
        variables.retain(|variable| command.name != "read" || !variable.text.starts_with("IFS="));
        action.extras.has_variables |= !variables.is_empty();
        self.command(action, command, &variables, input)
    }

    fn command(
        &mut self,
        mut action: Action,
        command: Command,
        variables: &[Arg],
        input: &[Arg],
    ) -> Walked<Stream> {
        let command = Rc::new(command);
        let (facts, launch) = (Facts::of(&command, input), Launch::of(&command, input));
        let has_risky_variable = variables.iter().chain(&launch.variables).any(|variable| {
            variable
                .text
                .split_once('=')
                .is_some_and(|(name, value)| changes_behavior(name, value))
        });
        action.extras.has_variables |= !launch.variables.is_empty();
        action.extras.has_output_file |= facts.has_output_file;
        action.effect = match (facts.only_reads || launch.is_wrapper) && !has_risky_variable {
            true => Effect::Reads,
            false if facts.uses_network => Effect::Network,
            false => Effect::Unknown,
        };
        action.is_about_files = facts.is_file_utility;
        action.unreadable = command.is_computed().then_some(Risk::Computed);
        let runs_download = (command.has_folder() || command.path.origin == Origin::Download)
            && self.is_download(&command.path);
        let changes_remote = self.context.is_remote
            && (action.effect != Effect::Reads || action.extras.has_output_file);
        action.risk = facts
            .risk
            .or(runs_download.then_some(Risk::Download))
            .or(changes_remote.then_some(Risk::Live));
        action.command = Some(Rc::clone(&command));

        let outer_folders = self.state.folders.clone();
        for folder in &facts.folders {
            self.spend(self.state.size() + folder.text.len())?;
            self.state.folders = self.state.locate(folder);
        }
        for (path, access) in &facts.files {
            self.add_file(&mut action, path, *access)?;
        }
        if facts.changes_folder {
            let folders = self.state.folders.iter().cloned();
            action.changed_folders = folders
                .map(|location| FileUse {
                    location,
                    access: Access::Write,
                })
                .collect();
        }
        let is_plain =
            !action.extras.has_variables && action.files.iter().all(|file| !file.access.changes());
        action.is_auxiliary |= launch.is_wrapper && is_plain;
        let around = Surroundings {
            folder: &self.state.folder(),
            project: &self.shell.project.path,
        };
        let mut output = output::of(&command, input, &around);
        if is_downloaded(&output) {
            let written = action
                .files
                .iter()
                .filter(|file| file.access == Access::Write);
            self.downloads
                .extend(written.map(|file| file.location.text().to_owned()));
        } else if facts
            .files
            .iter()
            .any(|(path, access)| access.reads() && self.is_download(path))
        {
            output = vec![Arg::unknown(Origin::Download)];
        }
        let extras = action.extras;
        self.spend(
            self.state
                .folders
                .iter()
                .map(|folder| folder.text().len())
                .sum(),
        )?;
        self.actions.push(action);
        for inner in &launch.inner {
            let inner_output = self.nested(|walker| {
                walker.context.extras = extras;
                walker.inner(inner, &command, launch.is_runner, input)
            })?;
            output = inner_output.filter(|_| launch.is_wrapper).unwrap_or(output);
        }
        if !facts.folders.is_empty() {
            self.state.folders = outer_folders;
        }
        self.apply_builtin(&command, input);
        Ok(output)
    }

    /// Walks what `outer` runs, and returns its output if that is followed.
    fn inner(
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
        }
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
            walker.state = State::new(walker.state.folders.clone());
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
