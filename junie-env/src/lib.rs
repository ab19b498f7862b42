#![doc = include_str!("../README.md")]

mod error;
pub mod files;
mod homes;
mod layout;
mod platform;
mod variables;

pub use error::Error;
pub use homes::*;
pub use layout::*;
pub use platform::Platform;
pub use variables::*;
