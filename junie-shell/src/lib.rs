#![doc = include_str!("../README.md")]

mod action;
mod arg;
mod command_pattern;
mod discard;
mod error;
mod file_use;
mod line;
mod location;
mod parse;
mod programs;
mod risk;
mod shell;
mod shell_folders;
pub mod wildcard;

pub use action::{Action, Effect, Extras};
pub use arg::{Arg, Origin, UNKNOWN};
pub use command_pattern::{CommandPattern, Match};
pub use discard::{Discard, DiscardKind};
pub use error::Error;
pub use file_use::{Access, FileUse};
pub use location::Location;
pub use parse::syntax::Dialect;
pub use programs::command::Command;
pub use risk::Risk;
pub use shell::Shell;
pub use shell_folders::ShellFolders;
