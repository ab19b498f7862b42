#![doc = include_str!("../README.md")]

mod caches;
mod credentials;
mod detect;
mod error;
mod home;
mod ini;
mod plan;
mod registries;
mod settings;
mod shares;
mod stage;
mod table;
mod tools;
mod user;

pub use error::Error;
pub use settings::{Sandboxing, Shared};
pub use shares::Shares;
pub use stage::Sharing;
pub use table::Share;
