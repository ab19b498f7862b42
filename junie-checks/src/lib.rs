#![doc = include_str!("../README.md")]

mod answer;
mod check;
mod checks;
mod error;
mod verify;

pub use answer::{OutputSchema, validator_if_invoked};
pub use async_trait::async_trait;
pub use check::{Check, Work};
pub use checks::Checks;
pub use error::{Error, Failure};
pub use verify::Verify;
