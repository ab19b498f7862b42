//! Follows a plan until it has a usable Junie.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use junie_env::{NetworkConfig, Platform, Vars};
use junie_trust::Writable;

use crate::download::{Download, proxy_for};
use crate::launcher::real_executable;
use crate::layout::{Layout, remove_dir};
use crate::locks::FolderLock;
use crate::plan::{Managed, Package, Plan, plan};
use crate::release::{Archive, Build, PINNED_BUILD, Patience, Release};
use crate::store::{self, executable_in};
use crate::{Cli, CliConfig, Error, Progress, archive, npm, probe};

/// What an installer has been told.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) config: CliConfig,
    pub(crate) executable: Option<PathBuf>,
    pub(crate) project: PathBuf,
    pub(crate) network: NetworkConfig,
    pub(crate) proxy: Option<String>,
    pub(crate) writable: Writable,
    pub(crate) on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
    pub(crate) release: Option<Release>,
    pub(crate) patience: Patience,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Provide,
    /// Install nothing, and trust no cached probe.
    Inspect,
}

pub(crate) struct Search<'s> {
    settings: &'s Settings,
    vars: &'s Vars,
    purpose: Purpose,
    /// Where anything new is written.
    layout: Layout,
    /// Where installs went before `JUNIE_ADAPTER_CACHE` was set.
    former: Option<Layout>,
}

impl<'s> Search<'s> {
    pub(crate) fn new(
        settings: &'s Settings,
        vars: &'s Vars,
        purpose: Purpose,
    ) -> Result<Self, Error> {
        let (layout, former) = match Layout::chosen(vars)? {
            Some(chosen) => (chosen, Layout::one_works(vars).ok()),
            None => (Layout::one_works(vars)?, None),
        };
        settings
            .writable
            .check("the install folder", layout.root())?;
        Ok(Self {
            settings,
            vars,
            purpose,
            layout,
            former,
        })
    }

    pub(crate) async fn run(&self) -> Result<Cli, Error> {
        let plan = match &self.settings.executable {
            Some(path) => Plan::Explicit(path.clone()),
            None => plan(&self.settings.config, self.vars)?,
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
        let writable = &self.settings.writable;
        Some(
            match writable.find_program("junie", self.vars.get("PATH")?) {
                Ok(path) => self.users_own(&path?).await,
                Err(untrusted) => Err(untrusted.into()),
            },
        )
    }

    async fn users_own(&self, path: &Path) -> Result<Cli, Error> {
        // A mistyped path gets the plainer message.
        if path.exists() {
            self.settings.writable.check("Junie's program", path)?;
        }
        let stores = match self
            .layouts()
            .find(|layout| path.starts_with(layout.home()))
        {
            Some(layout) => vec![layout.store()],
            None => store::users_own(self.vars),
        };
        let builds: Vec<PathBuf> = stores.iter().map(|store| store::current(store)).collect();
        self.admit(real_executable(path, &builds)?).await
    }

    fn layouts(&self) -> impl Iterator<Item = &Layout> {
        [&self.layout].into_iter().chain(&self.former)
    }

    async fn installed(&self, managed: &Managed) -> Option<Result<Cli, Error>> {
        let own = self.layouts().find_map(|layout| match managed {
            Managed::Npm(package) => npm::installed(package, layout).ok(),
            Managed::Archive { build, .. } => {
                executable_in(&layout.archive(&self.archive(build).ok()?.folder))
            }
        });
        match (own, managed) {
            (Some(executable), _) => Some(self.admit(executable).await),
            // No digest vouches for what npm installed, so it serves only where none was given.
            (
                None,
                Managed::Archive {
                    build: Build::Pinned,
                    ..
                },
            ) => self.pin_from_npm().await.map(Ok),
            (None, _) => None,
        }
    }

    async fn pin_from_npm(&self) -> Option<Cli> {
        let folders: Vec<PathBuf> = self
            .layouts()
            .map(Layout::store)
            .flat_map(|store| [store::version(&store, PINNED_BUILD), store::current(&store)])
            .collect();
        for folder in folders {
            if let Some(executable) = executable_in(&folder)
                && let Ok(cli) = self.admit(executable).await
                && cli.version.is_verified()
            {
                return Some(cli);
            }
        }
        None
    }

    fn archive(&self, build: &Build) -> Result<Archive, Error> {
        build.archive(self.settings.release.as_ref())
    }

    async fn install(&self, managed: &Managed) -> Result<Cli, Error> {
        match managed {
            Managed::Npm(_) if self.vars.platform() == Platform::Windows => {
                Err(Error::NpmOnWindows)
            }
            _ if self.purpose == Purpose::Inspect => Err(Error::NotInstalledYet),
            Managed::Archive { base_url, build } => self.install_archive(base_url, build).await,
            Managed::Npm(package) => self.install_package(package).await,
        }
    }

    /// The environment and the `network` section, with `Installer::proxy` laid over both.
    fn network(&self) -> (Vars, NetworkConfig) {
        let (mut vars, mut network) = (self.vars.clone(), self.settings.network.clone());
        let configured = network.proxy.as_ref().and_then(|proxy| proxy.url());
        if let Some(proxy) = self.settings.proxy.as_deref().or(configured) {
            for name in ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"] {
                vars.set(name, proxy);
            }
            network.proxy = None;
        }
        (vars, network)
    }

    async fn install_archive(&self, base_url: &str, build: &Build) -> Result<Cli, Error> {
        let (archive, (vars, network)) = (self.archive(build)?, self.network());
        let url = format!("{base_url}/{}.zip", archive.name);
        let download = Download {
            proxy: proxy_for(&url, &network, &vars)?,
            url,
            archive: &archive,
            patience: self.settings.patience,
        };
        let target = self.layout.archive(&archive.folder);
        let executable = archive::install(&download, &target, |step| self.report(step)).await?;
        self.admit(executable).await
    }

    async fn install_package(&self, package: &Package) -> Result<Cli, Error> {
        let prefix = self.layout.npm_prefix(package);
        let _lock = FolderLock::acquire(&prefix, || self.report(Progress::Waiting)).await?;
        if npm::installed(package, &self.layout).is_err() {
            self.report(Progress::RunningNpm);
            let (vars, network) = self.network();
            let vars = npm::exempting(vars, &network.no_proxy);
            npm::install(package, &self.layout, &vars, self.settings).await?;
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
        let writable = &self.settings.writable;
        writable.check_program("Junie's program", &executable)?;
        let version = match probe::cached(&executable, &self.layout)
            .filter(|_| self.purpose == Purpose::Provide)
        {
            Some(version) => version,
            None => {
                self.report(Progress::Probing);
                probe::run(&executable, &self.layout, self.vars, self.settings).await?
            }
        };
        if !version.is_verified() && !self.settings.config.allow_unverified {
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
        (self.settings.on_progress)(progress);
    }
}
