#![doc = include_str!("../README.md")]

mod error;
mod id;
mod version;
mod words;

pub use error::Error;
pub use id::{ConfirmedId, NativeId};
pub use version::CliVersion;
pub use words::{AgentMode, Effort, Mode, PermissionMode, Provider};
