//! Lets a session use the user's tools as they work outside, without their credentials.
//!
//! A tool's settings are copied into the session's home with the credentials taken out. Its
//! toolchains and download caches stay where they are, behind a variable or a link.

mod credentials;
mod detect;
mod home;
mod plan;
mod settings;
mod stage;
mod table;
mod tools;
mod user;

pub use settings::{Sandboxing, Shared};
pub use stage::Sharing;
pub use table::Share;
