#![doc = include_str!("../README.md")]

mod call;
mod entry;
mod error;
mod glob;
mod judge;
mod known_files;
mod lists;
mod places;
mod presets;
mod rule;
mod settings;
pub mod tools;
mod verdict;

pub use error::Error;
pub use judge::Judge;
pub use lists::Lists;
pub use places::Places;
pub use rule::Rule;
pub use settings::{Decision, Mode, Preset};
pub use verdict::{Finding, Ruling, Source, Verdict};
