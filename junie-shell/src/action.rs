//! One thing that a line does.

use std::rc::Rc;

use crate::discard::Discard;
use crate::file_use::FileUse;
use crate::programs::command::Command;
use crate::risk::Risk;

/// One command of a line, or a redirection or an assignment that stands alone.
#[derive(Debug, Default)]
pub struct Action {
    /// As it was written.
    pub text: String,
    /// The program and its arguments, after expansion.
    pub command: Option<Rc<Command>>,
    /// The command that runs this one and ends with its words, as `uv run pytest` does.
    pub runner: Option<Rc<Command>>,
    /// The files that it names.
    pub files: Vec<FileUse>,
    /// The folders whose files it changes without naming them, as `git pull` does.
    pub changed_folders: Vec<FileUse>,
    /// Why it is not known what this runs.
    pub unreadable: Option<Risk>,
    /// What it does that is hard to undo, apart from its use of files.
    pub risk: Option<Risk>,
    /// The repositories or database files that `risk` is limited to. It is empty if there is no
    /// such limit.
    pub risk_scope: Vec<FileUse>,
    /// What it throws away, if that can be told before the line runs.
    pub discard: Option<Discard>,
    /// What it may do apart from its use of files.
    pub effect: Effect,
    /// What stands around its words.
    pub extras: Extras,
    /// Whether it only serves another action of the line: it wraps that one, is what that one
    /// runs, or sets a plain variable.
    pub is_auxiliary: bool,
    /// Whether it does nothing but use its files, as `cp` does.
    pub is_about_files: bool,
}

/// What an action may do apart from its use of the files that it names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effect {
    /// Anything.
    #[default]
    Unknown,
    /// It only reads.
    Reads,
    /// It uses the network.
    Network,
}

/// What makes a command do more than its words say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    /// Variables are set for it, as in `A=b make`.
    pub has_variables: bool,
    /// Its output goes to a file.
    pub has_output_file: bool,
}

impl Action {
    /// Something that cannot be read.
    pub fn unreadable(text: &str, why: Risk) -> Self {
        Self {
            text: text.to_owned(),
            unreadable: Some(why),
            ..Self::default()
        }
    }
}
