#![doc = include_str!("../README.md")]

mod action;
mod arg;
mod call;
mod concern;
mod entry;
mod error;
mod files;
mod judge;
mod line;
mod lists;
mod prefix;
mod presets;
mod programs;
mod rule;
mod settings;
mod shell;
pub mod tools;
mod verdict;
mod wildcard;

pub use error::Error;
pub use files::places::Places;
pub use judge::Judge;
pub use lists::Lists;
pub use rule::Rule;
pub use settings::{Decision, Mode, Preset};
pub use verdict::{Finding, Ruling, Source, Verdict};
