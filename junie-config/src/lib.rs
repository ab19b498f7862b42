#![doc = include_str!("../README.md")]

mod blanks;
mod entry;
mod error;
mod fail_on;
mod guards;
mod inherit;
mod keys;
mod layers;
mod limits;
mod merge;
mod permissions;
mod reading;
mod sections;
mod unknown_keys;

pub use error::Error;
pub use fail_on::WarningCode;
pub use junie_sandbox::{SandboxConfig, SandboxMode};
pub use keys::Config;
pub use layers::ConfigLayers;
pub use limits::Limits;
pub use permissions::Permissions;
