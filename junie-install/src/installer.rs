//! The provider that finds or installs Junie.

use std::env::consts::{ARCH, OS};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use junie_env::{NetworkConfig, Vars};
use junie_trust::Writable;

use crate::release::{Patience, Release};
use crate::search::{Purpose, Search, Settings};
use crate::{Cli, CliConfig, CliProvider, Error, Progress};

/// The [`CliProvider`] for a `cli` section.
#[derive(Clone)]
#[must_use]
pub struct Installer {
    settings: Settings,
}

impl Installer {
    /// Nothing happens until it is asked to provide.
    pub fn new(config: CliConfig) -> Self {
        let settings = Settings {
            config,
            executable: None,
            project: PathBuf::from("."),
            network: NetworkConfig::default(),
            proxy: None,
            writable: Writable::default(),
            on_progress: Arc::new(|_| {}),
            release: Release::pinned(OS, ARCH),
            patience: Patience::default(),
        };
        Self { settings }
    }

    /// Uses this Junie or launcher, whatever the config and its overrides say.
    pub fn executable(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.executable = Some(path.into());
        self
    }

    /// Sets the folder from which a relative `package` or `npmPath` starts.
    pub fn project(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.project = folder.into();
        self
    }

    /// Installs through the `proxy` of this section, except from its `no_proxy` hosts. Without
    /// a `proxy` there, the environment's is taken.
    pub fn network(mut self, network: NetworkConfig) -> Self {
        self.settings.network = network;
        self
    }

    /// Installs through this proxy, whose URL may hold a password, and through no other.
    pub fn proxy(mut self, url: Option<&str>) -> Self {
        self.settings.proxy = url.map(str::to_owned);
        self
    }

    /// Runs nothing from these folders, and installs nothing there.
    pub fn outside(mut self, writable: Writable) -> Self {
        self.settings.writable = writable;
        self
    }

    /// Reports slow work. The callback may be called often and must not block.
    pub fn on_progress(mut self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.settings.on_progress = Arc::new(callback);
        self
    }

    #[doc(hidden)]
    pub fn unstable_release(mut self, release: Release, patience: Patience) -> Self {
        (self.settings.release, self.settings.patience) = (Some(release), patience);
        self
    }

    /// Like [`CliProvider::provide`], but it installs nothing and trusts no cached probe.
    ///
    /// # Errors
    ///
    /// [`Error::NotInstalledYet`] where `provide` would install, and else as `provide`.
    pub async fn inspect(&self, vars: &Vars) -> Result<Cli, Error> {
        Search::new(&self.settings, vars, Purpose::Inspect)?
            .run()
            .await
    }
}

#[async_trait]
impl CliProvider for Installer {
    async fn provide(&self, vars: &Vars) -> Result<Cli, Error> {
        Search::new(&self.settings, vars, Purpose::Provide)?
            .run()
            .await
    }

    async fn provide_outside(&self, vars: &Vars, writable: &Writable) -> Result<Cli, Error> {
        self.clone().outside(writable.clone()).provide(vars).await
    }
}

impl fmt::Debug for Installer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Installer")
            .field("config", &self.settings.config)
            .finish_non_exhaustive()
    }
}
