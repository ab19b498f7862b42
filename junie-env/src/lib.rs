#![doc = include_str!("../README.md")]

mod cleanup;
mod document;
mod error;
mod files;
mod homes;
mod layout;
mod platform;
mod share;
mod staging;
mod store;
mod variables;
mod walk;

pub use cleanup::{Janitor, JanitorProgram, KeySearch, janitor_if_invoked, search_for_keys};
pub use document::*;
pub use error::Error;
pub use homes::*;
pub use layout::*;
pub use platform::Platform;
pub use share::*;
pub use staging::*;
pub use store::*;
pub use variables::*;
