//! `run`: one turn at a terminal or in a script.

mod command;
mod keyboard;
mod next_command;
mod prompt;
mod question;
mod recall;
mod settings;
mod stdin;
mod worktree;

pub(crate) use command::run;
