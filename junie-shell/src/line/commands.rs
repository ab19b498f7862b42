//! Simple commands, with their redirections and their files.

use std::rc::Rc;

use super::nested::confine_to_container;
use super::walker::{Walked, Walker};
use crate::action::{Action, Effect};
use crate::arg::{Arg, Origin};
use crate::file_use::{Access, FileUse};
use crate::parse::syntax::{Assignment, Dialect, Redirect, Stage, Word};
use crate::programs::command::Command;
use crate::programs::facts::Facts;
use crate::programs::inner::Launch;
use crate::programs::output::{self, Stream, Surroundings};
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
            let file = self.file_use(location, access)?;
            if !file.location.is_device() && !is_null_of_windows {
                action.files.push(file);
            }
        }
        Ok(())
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

    pub(super) fn command(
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
        // With another `IFS`, a variable splits into other words.
        let may_split =
            command.path.origin != Origin::Literal && self.state.variables.contains_key("IFS");
        action.unreadable = (command.is_computed() || may_split).then_some(Risk::Computed);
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
                .map(|location| FileUse::new(location, Access::Write))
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
        let prints_download =
            |(path, access): &(Arg, Access)| access.reads() && self.is_download(path);
        if facts.files.iter().any(prints_download) {
            output = vec![Arg::unknown(Origin::Download)];
        }
        action.risk_scope = self.risk_scope(&action, &facts)?;
        action.discard = self.discard(&action, &facts)?;
        self.remember(&action, &facts, &output)?;
        let extras = action.extras;
        self.spend(
            self.state
                .folders
                .iter()
                .map(|folder| folder.text().len())
                .sum(),
        )?;
        self.actions.push(action);
        let first_inner = self.actions.len();
        let assignments: Vec<&Arg> = variables.iter().chain(&launch.variables).collect();
        self.with_variables(&assignments, |walker| {
            for inner in &launch.inner {
                let inner_output = walker.nested(|walker| {
                    walker.context.extras = extras;
                    walker.inner(inner, &command, launch.is_runner, input)
                })?;
                if let Some(inner_output) = inner_output.filter(|_| launch.is_wrapper) {
                    output = inner_output;
                }
            }
            walker.written_program(&command, input)
        })?;
        if launch.is_in_container {
            self.actions[first_inner..]
                .iter_mut()
                .for_each(confine_to_container);
        }
        if !facts.folders.is_empty() {
            self.state.folders = outer_folders;
        }
        self.apply_builtin(&command, input);
        Ok(output)
    }

    /// Walks what a command runs, with the `NAME=value` words that stand before it.
    fn with_variables(
        &mut self,
        assignments: &[&Arg],
        walk: impl FnOnce(&mut Self) -> Walked<()>,
    ) -> Walked<()> {
        let mut before = Vec::new();
        for assignment in assignments {
            if let Some((name, value)) = assignment.text.split_once('=') {
                let value = assignment.with_text(value);
                before.push((name, self.state.variables.insert(name.to_owned(), value)));
            }
        }
        walk(self)?;
        for (name, value) in before.into_iter().rev() {
            match value {
                Some(value) => self.state.variables.insert(name.to_owned(), value),
                None => self.state.variables.remove(name),
            };
        }
        Ok(())
    }
}
