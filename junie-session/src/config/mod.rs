//! The adapter's settings: their keys, and how documents become them.

mod entry;
mod fail_on;
mod keys;
mod layers;
mod limits;
mod merge;
mod reading;
mod unknown_keys;

pub use fail_on::WarningCode;
pub use keys::Config;
pub use layers::ConfigLayers;
pub use limits::Limits;
