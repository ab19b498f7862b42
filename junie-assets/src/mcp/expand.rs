//! Puts values in the place of a server's references.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR_STR, Path};

use junie_env::AUTH_VARIABLES;
use junie_scrub::is_credential_name;

use crate::passed::Passed;
use crate::references::{self, Piece, Reference};

/// Expands the texts of one server, and notes what it could not.
pub(super) struct Expander<'a> {
    project: &'a Path,
    passed: &'a Passed,
    /// What became of each reference that got no value, and what to do about it.
    unexpanded: BTreeMap<String, String>,
}

impl<'a> Expander<'a> {
    pub(super) fn new(project: &'a Path, passed: &'a Passed) -> Self {
        Self {
            project,
            passed,
            unexpanded: BTreeMap::new(),
        }
    }

    /// A value that is put in is not searched again.
    pub(super) fn text(&mut self, text: &str) -> String {
        self.expand(text, false)
    }

    /// The text of a shell's script, in which `$NAME` is the shell's to expand.
    pub(super) fn script(&mut self, text: &str) -> String {
        self.expand(text, true)
    }

    /// A command or a folder, which may begin with `~`.
    pub(super) fn path(&mut self, text: &str) -> String {
        let below_home = text.strip_prefix('~');
        match below_home.filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
            Some(rest) => self.text(&format!("${{userHome}}{rest}")),
            None => self.text(text),
        }
    }

    /// Each is a predicate, to follow the server's name.
    pub(super) fn into_complaints(self) -> impl Iterator<Item = String> {
        self.unexpanded.into_values()
    }

    fn expand(&mut self, text: &str, is_script: bool) -> String {
        let mut expanded = String::new();
        for piece in references::split(text) {
            match piece {
                Piece::Text(text) => expanded += text,
                Piece::Reference(found) if found.is_bare && is_script => expanded += found.written,
                Piece::Reference(found) => expanded += &self.value(&found),
            }
        }
        expanded
    }

    fn value(&mut self, reference: &Reference<'_>) -> String {
        let name = reference.name;
        let value = self.passed.value(name).map(str::to_owned);
        let value = value.or_else(|| self.place(name).filter(|_| !reference.is_bare));
        match (value, reference.default) {
            (Some(value), default) if !value.is_empty() || default.is_none() => value,
            (_, Some(default)) => {
                // The user's own tool would have taken the variable.
                if self.passed.is_set(name) {
                    self.complain(reference, "gets the default of");
                }
                self.text(default)
            }
            _ => {
                if !reference.is_bare || self.is_surely_a_variable(name) {
                    self.complain(reference, "gets no value for");
                }
                reference.written.to_owned()
            }
        }
    }

    /// What follows a bare `$` may be the rest of a password, which no warning may repeat.
    fn is_surely_a_variable(&self, name: &str) -> bool {
        let is_shaped_so = name.contains('_') || is_credential_name(name);
        self.passed.is_set(name) || (is_shaped_so && !name.contains(char::is_lowercase))
    }

    /// What editors offer beside variables.
    fn place(&self, name: &str) -> Option<String> {
        match name {
            "workspaceFolder" | "workspaceRoot" | "CLAUDE_PROJECT_DIR" => {
                Some(self.project.to_string_lossy().into_owned())
            }
            "workspaceFolderBasename" => Some(self.project.file_name()?.to_str()?.to_owned()),
            "userHome" => self.passed.home(),
            "pathSeparator" | "/" => Some(MAIN_SEPARATOR_STR.to_owned()),
            _ => None,
        }
    }

    fn complain(&mut self, reference: &Reference<'_>, effect: &str) {
        let name = reference.name;
        let complaint = if reference.is_inside_word && !self.passed.is_set(name) {
            "has a `$` inside a word, which stays as it is; if a variable is meant, export it and add it to `passEnv` or `passSecrets`".to_owned()
        } else if AUTH_VARIABLES.contains(&name) {
            format!(
                "{effect} ${{{name}}}, which is Junie's or a provider's key; put a key of its own in another variable, and add that to `passSecrets`"
            )
        } else if reference.is_variable() {
            format!("{effect} ${{{name}}}; {}", self.passed.advice(name))
        } else {
            format!(
                "{effect} {}, which only the tool that the file was written for can fill in; write ${{NAME}}, and add NAME to `passEnv` or `passSecrets`",
                shown(reference)
            )
        };
        self.unexpanded.insert(name.to_owned(), complaint);
    }
}

/// What stands between braces may be anything, a pasted key too, so only a plain one is repeated.
fn shown<'t>(reference: &Reference<'t>) -> &'t str {
    let is_plain = ["input:", "file:", "command:", "config:", "workspaceFolder:"]
        .iter()
        .any(|kind| reference.name.starts_with(kind));
    match is_plain && reference.default.is_none() {
        true => reference.written,
        false => "a reference in braces",
    }
}
