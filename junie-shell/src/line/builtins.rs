//! The commands that change the shell's own folder and variables.

use super::walker::Walker;
use crate::action::Action;
use crate::arg::{Arg, Origin};
use crate::parse::syntax::is_name;
use crate::programs::command::Command;
use crate::programs::variables::changes_behavior;

impl Walker<'_> {
    /// Sets a variable. One that changes_behavior programs is an action of its own.
    pub(super) fn assign(&mut self, name: &str, value: Arg) {
        if changes_behavior(name, &value.text) {
            self.actions.push(Action {
                text: format!("{name}=…"),
                ..Action::default()
            });
        }
        self.history.has_changed_git |=
            name.starts_with("GIT_") && changes_behavior(name, &value.text);
        self.refuse_hidden_commands(std::slice::from_ref(&value));
        self.state.variables.insert(name.to_owned(), value);
    }

    pub(super) fn apply_builtin(&mut self, command: &Command, input: &[Arg]) {
        let mut operands = command
            .args
            .iter()
            .filter(|arg| !arg.text.starts_with('-') || arg.text == "-");
        match command.name.as_str() {
            "cd" | "pushd" | "set-location" => {
                let folders = match operands.next() {
                    Some(folder) if folder.text == "-" => self.state.earlier_folders.clone(),
                    Some(folder) => self.state.locate(folder),
                    None => self.state.locate(&self.state.value("HOME", self.shell)),
                };
                self.state.enter(folders);
            }
            "popd" | "pop-location" => self.state.enter(self.state.earlier_folders.clone()),
            "export" | "local" | "readonly" | "declare" | "typeset" => {
                for operand in operands {
                    match operand.text.split_once('=') {
                        Some((name, value)) if is_name(name) => {
                            self.assign(name, operand.with_text(value))
                        }
                        _ if is_name(&operand.text) => {}
                        _ => self.actions.push(Action {
                            text: operand.text.clone(),
                            ..Action::default()
                        }),
                    }
                }
            }
            "read" | "mapfile" | "readarray" | "getopts" | "unset" => {
                let names: Vec<&Arg> = operands.filter(|operand| is_name(&operand.text)).collect();
                let value = match (command.name.as_str(), &names[..], input) {
                    ("unset", ..) => Arg::default(),
                    ("read", [_], [listed]) if listed.origin == Origin::Listing => listed.clone(),
                    _ => Arg::unknown(
                        input
                            .iter()
                            .map(|value| value.origin)
                            .fold(Origin::Computed, Origin::max),
                    ),
                };
                for name in names {
                    self.assign(&name.text, value.clone());
                }
            }
            _ => {}
        }
    }
}
