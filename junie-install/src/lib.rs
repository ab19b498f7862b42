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
mod release;
mod unpack;

use std::path::PathBuf;

pub use async_trait::async_trait;
pub use config::{CliConfig, Route, Source};
pub use error::Error;
pub use installer::{Installer, Progress};
use junie_env::Vars;
use junie_protocol::CliVersion;

/// Seams for tests and fuzzing. They may change in any release.
#[doc(hidden)]
pub mod unstable {
    pub use crate::entries::{entry_path, link_stays_inside};
    pub use crate::release::{Patience, Release};
}

/// A Junie that is ready to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cli {
    /// The real executable, by an absolute path.
    pub executable: PathBuf,
    /// What it reported.
    pub version: CliVersion,
}

impl Cli {
    /// For a [`CliProvider`] of your own.
    pub fn new(executable: impl Into<PathBuf>, version: CliVersion) -> Self {
        Self {
            executable: executable.into(),
            version,
        }
    }
}

/// Supplies Junie. It is asked before every turn, so a warm answer should be cheap.
#[async_trait]
pub trait CliProvider: Send + Sync {
    /// The Junie to run, given the surrounding environment. Dropping the future cancels the work.
    async fn provide(&self, vars: &Vars) -> Result<Cli, Error>;
}

#[async_trait]
impl CliProvider for Cli {
    async fn provide(&self, _: &Vars) -> Result<Cli, Error> {
        Ok(self.clone())
    }
}
