#![doc = include_str!("../README.md")]

mod archive;
mod config;
mod download;
mod entries;
mod error;
mod installer;
mod launcher;
mod layout;
mod locks;
mod npm;
mod plan;
mod probe;
mod progress;
mod provider;
mod release;
mod search;
mod store;
mod unpack;

pub use async_trait::async_trait;
pub use config::{CliConfig, Route, Source};
pub use error::Error;
pub use installer::Installer;
pub use progress::Progress;
pub use provider::{Cli, CliProvider};

/// Seams for tests and fuzzing. They may change in any release.
#[doc(hidden)]
pub mod unstable {
    pub use crate::entries::{entry_path, link_stays_inside};
    pub use crate::release::{Patience, Release};
}
