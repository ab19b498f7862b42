#![doc = include_str!("../README.md")]

mod error;
mod flags;
mod invocation;
mod policy;
mod values;

pub use error::Error;
pub use invocation::{CommandLine, Invocation, Paths};
pub use policy::{ArgPolicy, ExtraOptions, ReservedFlags};
pub use values::{Model, Prompt};
