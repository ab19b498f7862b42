//! The units of a call that are judged one by one: its commands, or its files.

use std::rc::Rc;

use crate::concern::Concern;
use crate::files::FileUse;
use crate::programs::command::Command;

#[derive(Debug, Default)]
pub(crate) struct Action {
    /// As it was written.
    pub(crate) text: String,
    pub(crate) command: Option<Rc<Command>>,
    /// The command that runs this one and ends with its words, as `uv run pytest` does.
    pub(crate) carrier: Option<Rc<Command>>,
    pub(crate) files: Vec<FileUse>,
    /// The folder whose files it changes without naming them. Only a preset minds it.
    pub(crate) changed_folders: Vec<FileUse>,
    /// Why it is not known what this runs.
    pub(crate) obstacle: Option<Concern>,
    pub(crate) concern: Option<Concern>,
    pub(crate) nature: Nature,
    pub(crate) extras: Extras,
    /// Whether another action of the line answers to the default for it: it only wraps that one,
    /// is the purpose of that one, or sets a plain variable.
    pub(crate) is_incidental: bool,
    /// Whether its files are all that it is about.
    pub(crate) is_about_files: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Nature {
    #[default]
    Unknown,
    /// It changes nothing but the files that are listed.
    Reader,
    Network,
}

/// What makes a command more than its words say, and so takes it out of an allow.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extras {
    pub(crate) has_variables: bool,
    pub(crate) has_output_file: bool,
}

impl Action {
    /// Something that cannot be read.
    pub(crate) fn blocked(text: &str, obstacle: Concern) -> Self {
        Self {
            text: text.to_owned(),
            obstacle: Some(obstacle),
            ..Self::default()
        }
    }
}
