#![doc = include_str!("../README.md")]

mod credentials;
mod detect;
mod error;
mod home;
mod plan;
mod settings;
mod stage;
mod table;
mod tools;
mod user;

pub use error::Error;
pub use settings::{Sandboxing, Shared};
pub use stage::Sharing;
pub use table::Share;
