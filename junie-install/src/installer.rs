//! Follows a plan until it has a usable Junie.

use std::env::consts::{ARCH, OS};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use junie_env::Vars;

use crate::download::{Download, proxy_for};
use crate::launcher::{executable_in, real_executable};
use crate::layout::{Layout, remove_dir, store_in};
use crate::locks::FolderLock;
use crate::plan::{Managed, Package, Plan, plan};
use crate::release::{PINNED_BUILD, Patience, Release};
use crate::{Cli, CliConfig, CliProvider, Error, archive, async_trait, npm, probe};

/// What an installer is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Another installer is at work.
    Waiting,
    /// The archive is arriving.
    #[non_exhaustive]
    Downloading {
        /// Bytes so far.
        done: u64,
        /// Bytes in all.
        total: u64,
    },
    /// The archive is being unpacked.
    Unpacking,
    /// npm is running.
    RunningNpm,
    /// Junie is being asked for its version.
    Probing,
}

/// The [`CliProvider`] for a `cli` section.
#[derive(Clone)]
#[must_use]
pub struct Installer {
    config: CliConfig,
    executable: Option<PathBuf>,
    project: PathBuf,
    proxy: Option<String>,
    on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
    release: Option<Release>,
    patience: Patience,
}

impl Installer {
    /// Nothing happens until it is asked to provide.
    pub fn new(config: CliConfig) -> Self {
        Self {
            config,
            executable: None,
            project: PathBuf::from("."),
            proxy: None,
            on_progress: Arc::new(|_| {}),
            release: Release::pinned(OS, ARCH),
            patience: Patience::default(),
        }
    }

    /// Uses this Junie or launcher, whatever the config and its overrides say.
    pub fn executable(mut self, path: impl Into<PathBuf>) -> Self {
        self.executable = Some(path.into());
        self
    }

    /// Sets the folder from which a relative `package` or `npmPath` starts.
    pub fn project(mut self, folder: impl Into<PathBuf>) -> Self {
        self.project = folder.into();
        self
    }

    /// Installs through this proxy, and not the environment's.
    pub fn proxy(mut self, url: Option<&str>) -> Self {
        self.proxy = url.map(str::to_owned);
        self
    }

    /// Reports slow work. The callback may be called often and must not block.
    pub fn on_progress(mut self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.on_progress = Arc::new(callback);
        self
    }

    #[doc(hidden)]
    pub fn unstable_release(mut self, release: Release, patience: Patience) -> Self {
        (self.release, self.patience) = (Some(release), patience);
        self
    }

    /// Like [`CliProvider::provide`], but it installs nothing and trusts no cached probe.
    pub async fn inspect(&self, vars: &Vars) -> Result<Cli, Error> {
        Search {
            installer: self,
            vars,
            layout: Layout::new(vars)?,
            is_inspection: true,
        }
        .run()
        .await
    }
}

#[async_trait]
impl CliProvider for Installer {
    async fn provide(&self, vars: &Vars) -> Result<Cli, Error> {
        Search {
            installer: self,
            vars,
            layout: Layout::new(vars)?,
            is_inspection: false,
        }
        .run()
        .await
    }
}

impl fmt::Debug for Installer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Installer")
            .field("config", &self.config)
            .finish_non_exhaustive()
    }
}

struct Search<'s> {
    installer: &'s Installer,
    vars: &'s Vars,
    layout: Layout,
    is_inspection: bool,
}

impl Search<'_> {
    async fn run(&self) -> Result<Cli, Error> {
        let plan = match &self.installer.executable {
            Some(path) => Plan::Explicit(path.clone()),
            None => plan(&self.installer.config, self.vars)?,
        };
        match plan {
            Plan::Explicit(path) => self.users_own(&path).await,
            Plan::System(managed) => {
                let not_on_path =
                    "`junie` is not on PATH; install it, or set `cli.source: managed`";
                let own = self
                    .on_path()
                    .await
                    .unwrap_or_else(|| Err(Error::NotFound(not_on_path.to_owned())));
                match own {
                    Ok(cli) => Ok(cli),
                    Err(error) => self
                        .installed(&managed)
                        .await
                        .and_then(Result::ok)
                        .ok_or(error),
                }
            }
            Plan::Managed {
                managed,
                installs,
                falls_back_to_path,
            } => {
                if let Some(found) = self.installed(&managed).await {
                    return found;
                }
                if installs {
                    return self.install(&managed).await;
                }
                let own = if falls_back_to_path {
                    self.on_path().await
                } else {
                    None
                };
                let disabled = "Junie is not installed, and `cli.autoInstall` is off; turn it on, or set `cli.path`";
                own.unwrap_or_else(|| Err(Error::NotFound(disabled.to_owned())))
            }
        }
    }

    async fn on_path(&self) -> Option<Result<Cli, Error>> {
        // A relative entry would let a project bring its own `junie`.
        let folders =
            std::env::split_paths(self.vars.get("PATH")?).filter(|folder| folder.is_absolute());
        let path = which::which_in(
            "junie",
            std::env::join_paths(folders).ok(),
            &self.installer.project,
        )
        .ok()?;
        Some(self.users_own(&path).await)
    }

    async fn users_own(&self, path: &Path) -> Result<Cli, Error> {
        let store = match self.vars.non_blank("JUNIE_DATA") {
            _ if path.starts_with(self.layout.home()) => self.layout.store(),
            Some(folder) => folder.into(),
            None => store_in(&junie_env::real_home(self.vars)?),
        };
        self.admit(real_executable(path, &[store.join("current")])?)
            .await
    }

    async fn installed(&self, managed: &Managed) -> Option<Result<Cli, Error>> {
        if let Managed::Npm(package) = managed {
            return Some(
                self.admit(npm::installed(package, &self.layout).ok()?)
                    .await,
            );
        }
        let own = self
            .installer
            .release
            .as_ref()
            .map(|release| self.layout.archive(&release.name));
        if let Some(executable) = own.as_deref().and_then(executable_in) {
            return Some(self.admit(executable).await);
        }
        let store = self.layout.store();
        for folder in [
            store.join("versions").join(PINNED_BUILD),
            store.join("current"),
        ] {
            if let Some(executable) = executable_in(&folder)
                && let Ok(cli) = self.admit(executable).await
                && cli.version.is_verified()
            {
                return Some(Ok(cli));
            }
        }
        None
    }

    async fn install(&self, managed: &Managed) -> Result<Cli, Error> {
        if self.is_inspection {
            return Err(Error::NotInstalledYet);
        }
        let mut vars = self.vars.clone();
        if let Some(proxy) = &self.installer.proxy {
            for name in ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"] {
                vars.set(name, proxy);
            }
        }
        match managed {
            Managed::Archive { base_url } => self.install_archive(base_url, &vars).await,
            Managed::Npm(package) => self.install_package(package, &vars).await,
        }
    }

    async fn install_archive(&self, base_url: &str, vars: &Vars) -> Result<Cli, Error> {
        let no_build = || {
            Error::NotFound(format!(
                "JetBrains has no Junie for {OS} on {ARCH}; set `cli.path` to one that runs here"
            ))
        };
        let release = self.installer.release.as_ref().ok_or_else(no_build)?;
        let url = format!("{base_url}/{}.zip", release.name);
        let download = Download {
            proxy: proxy_for(&url, vars)?,
            url,
            release,
            patience: self.installer.patience,
        };
        let executable = archive::install(&download, &self.layout.archive(&release.name), |step| {
            self.report(step)
        })
        .await?;
        self.admit(executable).await
    }

    async fn install_package(&self, package: &Package, vars: &Vars) -> Result<Cli, Error> {
        let prefix = self.layout.npm_prefix(package);
        let _lock = FolderLock::acquire(&prefix, || self.report(Progress::Waiting)).await?;
        if npm::installed(package, &self.layout).is_err() {
            self.report(Progress::RunningNpm);
            npm::install(package, &self.layout, vars, &self.installer.project).await?;
        }
        let admitted = async { self.admit(npm::installed(package, &self.layout)?).await }.await;
        // Another build is kept, so that `allowUnverified` needs no second download.
        if matches!(admitted, Err(Error::NotFound(_) | Error::Probe { .. })) {
            remove_dir(&prefix)?;
        }
        admitted
    }

    /// The probe and the version gate.
    async fn admit(&self, executable: PathBuf) -> Result<Cli, Error> {
        let version = match probe::cached(&executable, &self.layout).filter(|_| !self.is_inspection)
        {
            Some(version) => version,
            None => {
                self.report(Progress::Probing);
                probe::run(
                    &executable,
                    &self.layout,
                    self.vars,
                    self.installer.patience.probe,
                )
                .await?
            }
        };
        if !version.is_verified() && !self.installer.config.allow_unverified {
            return Err(Error::Unsupported {
                path: executable,
                found: version,
            });
        }
        Ok(Cli {
            executable,
            version,
        })
    }

    fn report(&self, progress: Progress) {
        (self.installer.on_progress)(progress);
    }
}
