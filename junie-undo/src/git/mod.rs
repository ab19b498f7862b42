//! What a turn does to Git: its branch and commits, and the hooks and settings that run programs.

mod commits;
mod head;
mod programs;
mod settings;
mod start;

pub(crate) use head::{Head, open_operation};
pub(crate) use programs::ProgramChanges;
pub(crate) use settings::{SettingChange, Settings};
pub(crate) use start::GitStart;
