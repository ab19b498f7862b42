#![doc = include_str!("../README.md")]

mod blocked;
mod call;
mod command_scope;
mod entry;
mod error;
mod glob;
mod judge;
mod known_files;
mod lists;
mod own_work;
mod places;
mod presets;
mod remedy;
mod rule;
mod settings;
pub mod tools;
mod verdict;

pub use error::Error;
pub use judge::Judge;
pub use junie_shell::ShellFolders;
pub use lists::Lists;
pub use own_work::{Discard, OwnWork, RevertFrom};
pub use places::{Places, SandboxLimits};
pub use rule::Rule;
pub use settings::{Decision, Mode, Preset};
pub use verdict::{Finding, Ruling, Source, Verdict};
