//! A proxy and the means that leave a confined program no other way out.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use junie_process::Confinement;

use crate::judge::Judge;
use crate::platform::{self, Enforcer};
use crate::proxy::{Proxy, Route};
use crate::{Error, Rules, Upstream, Watcher, seatbelt_rules};

/// Whether this system has the means for a fence. On Linux it starts no process.
///
/// # Errors
///
/// [`Error::Unsupported`], which says what is missing.
pub fn check_system() -> Result<(), Error> {
    platform::check_system()
}

/// Serves the commands that it confines. Once it is dropped, or this process dies, their
/// connections through the proxy end, and they can make no new one.
pub struct Fence {
    enforcer: Enforcer,
    proxy: Proxy,
    judge: Arc<Judge>,
}

/// The options of a [`Fence`].
#[must_use]
pub struct FenceBuilder {
    rules: Rules,
    watcher: Option<Arc<dyn Watcher>>,
    route: Route,
    workarounds: Workarounds,
}

/// What some systems need. Each is found out at the start, unless a test has asked for it.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct Workarounds {
    pub(crate) keeps_sockets: bool,
    pub(crate) adopts_orphans: bool,
}

impl Fence {
    /// Begins a fence that enforces `rules`.
    pub fn builder(rules: Rules) -> FenceBuilder {
        FenceBuilder {
            rules,
            watcher: None,
            route: Box::new(|_| None),
            workarounds: Workarounds::default(),
        }
    }

    /// Where the proxy listens. Put it in the command's `HTTP_PROXY` and `HTTPS_PROXY`.
    pub fn proxy_address(&self) -> SocketAddr {
        self.proxy.address()
    }

    /// What confines any number of commands. Each proves the fence before its program starts, and
    /// does not start if that fails; [`Fence::refusal`] then says why.
    ///
    /// On macOS, where sandboxes do not nest, use [`Fence::seatbelt_rules`] instead if the command
    /// is also confined by `junie-sandbox`.
    pub fn confinement(&self) -> Confinement {
        self.enforcer.confinement()
    }

    /// The rules to add to a Seatbelt profile. The programs may use any socket in `own_folders`.
    pub fn seatbelt_rules(&self, own_folders: &[&Path]) -> String {
        seatbelt_rules(&self.judge.rules, self.proxy_address().port(), own_folders)
    }

    /// Why the fence kept a command from starting. `None` if the cause was another.
    pub fn refusal(error: &junie_process::Error) -> Option<Error> {
        let junie_process::Error::Spawn { cause, .. } = error;
        platform::refusal(cause)
    }
}

impl FenceBuilder {
    /// Tells `watcher` what is denied, and asks it about hosts that the rules leave closed.
    pub fn watcher(mut self, watcher: Arc<dyn Watcher>) -> Self {
        self.watcher = Some(watcher);
        self
    }

    /// Sends a connection on through the proxy that `route` gives for its URL, such as
    /// `https://example.org:443`. Loopback never takes one.
    pub fn upstream(
        mut self,
        route: impl Fn(&str) -> Option<Upstream> + Send + Sync + 'static,
    ) -> Self {
        self.route = Box::new(route);
        self
    }

    /// Works as it must under Docker's and Yama's restrictions, so that tests can cover that.
    #[doc(hidden)]
    pub fn with_every_workaround(mut self) -> Self {
        self.workarounds = Workarounds {
            keeps_sockets: true,
            adopts_orphans: true,
        };
        self
    }

    /// Starts the proxy and, on Linux, the supervisor, on threads of their own.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] if the system lacks the means, or [`Error::Start`].
    pub fn start(mut self) -> Result<Fence, Error> {
        check_system()?;
        // Once, and now, so that a confined program cannot put a link in a socket's place.
        for path in &mut self.rules.sockets {
            *path = without_links(path);
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let judge = Arc::new(Judge::new(self.rules, self.watcher));
        let enforcer = Enforcer::start(&judge, listener.local_addr()?, self.workarounds)?;
        let proxy = Proxy::start(listener, &judge, enforcer.insiders(), self.route)?;
        Ok(Fence {
            enforcer,
            proxy,
            judge,
        })
    }
}

/// The path need not exist.
fn without_links(path: &Path) -> PathBuf {
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (Err(_), Some(parent), Some(name)) => without_links(parent).join(name),
        (Err(_), ..) => path.to_owned(),
    }
}

impl fmt::Debug for Fence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = formatter.debug_struct("Fence");
        debug
            .field("proxy", &self.proxy_address())
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for FenceBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = formatter.debug_struct("FenceBuilder");
        debug.field("rules", &self.rules).finish_non_exhaustive()
    }
}
