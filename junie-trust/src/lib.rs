#![doc = include_str!("../README.md")]

mod command;
mod environment;
mod error;
mod route;
mod search;
mod writable;

pub use command::TrustedCommand;
pub use error::Error;
pub use route::{Route, Routes};
pub use search::programs_in;
pub use writable::Writable;
