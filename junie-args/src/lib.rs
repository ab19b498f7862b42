#![doc = include_str!("../README.md")]

mod error;
mod flags;
mod invocation;
mod model;
mod policy;
mod prompt;
mod spelling;
mod table;

pub use error::Error;
pub use invocation::{CommandLine, Invocation, Paths};
pub use model::Model;
pub use policy::{ArgPolicy, ExtraOptions, Refusal};
pub use prompt::Prompt;
pub use table::TablePolicy;
