//! The crate's one trait, and what it gives.

use std::path::PathBuf;

use async_trait::async_trait;
use junie_env::Vars;
use junie_protocol::CliVersion;
use junie_trust::Writable;

use crate::Error;

/// A Junie that is ready to run.
#[derive(Clone, Debug)]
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
    ///
    /// # Errors
    ///
    /// Any [`Error`]: Junie is missing, cannot be installed, gives no version or is another build.
    async fn provide(&self, vars: &Vars) -> Result<Cli, Error>;

    /// Like [`provide`](Self::provide), for a turn whose sandbox lets Junie write in `writable`.
    /// A provider that runs a program should override it, and run none from there.
    ///
    /// # Errors
    ///
    /// As `provide`, and [`Error::Untrusted`] if Junie could have written its own program.
    async fn provide_outside(&self, vars: &Vars, writable: &Writable) -> Result<Cli, Error> {
        let cli = self.provide(vars).await?;
        writable.check_program("Junie's program", &cli.executable)?;
        Ok(cli)
    }
}

#[async_trait]
impl CliProvider for Cli {
    async fn provide(&self, _: &Vars) -> Result<Cli, Error> {
        Ok(self.clone())
    }
}
