//! Collects what is open to a turn, and puts the fence up.

use std::path::Path;
use std::sync::Arc;

use junie_env::{ChildEnv, Vars};
use junie_hooks::{Gate, OnAsk};
use junie_network::{Fence, HostRule, Rules, Upstream};
use junie_process::Confinement;
use junie_protocol::{PermissionMode, Problem};
use junie_sandbox::{Sandbox, SandboxConfig};
use junie_share::Shared;
use secrecy::ExposeSecret;

use super::watcher::GateWatcher;
use crate::Error;
use crate::settings::Settings;

/// The rules of a restricted turn, which this system can enforce.
#[derive(Clone, Debug)]
pub(crate) struct NetworkPlan {
    rules: Rules,
}

/// A turn's fence. The network closes altogether when it is dropped.
pub(crate) struct Restriction {
    fence: Fence,
    watcher: Arc<GateWatcher>,
}

impl NetworkPlan {
    /// Tells Junie what to expect, so that it does not fight the fence.
    pub(crate) fn instructions(&self) -> String {
        "The network is restricted to the hosts that the user \
        allows. Reach them through the proxy in HTTPS_PROXY; DNS and direct connections are closed. \
        Servers that you start yourself work as usual. A 403 from the proxy, or \"Permission \
        denied\" on a connection, is the sandbox: do not retry or work around it, and say in your \
        answer which host you needed.".to_owned()
    }

    /// `None` if the network is open. It writes nothing, and it blocks.
    pub(crate) fn new(
        settings: &Settings,
        vars: &Vars,
        sandbox: Option<&Sandbox>,
        shared: &Shared,
    ) -> Result<Option<Self>, Error> {
        let (options, config) = (&settings.options, settings.config());
        // A restricted turn without a sandbox has been refused already.
        let Some(sandbox) = sandbox.filter(|_| config.sandbox.is_restricted()) else {
            return Ok(None);
        };
        junie_network::check_system().map_err(refusal)?;
        // No exemption names this host, so it finds any proxy that a real one could take.
        for url in ["http://host.invalid", "https://host.invalid"] {
            upstream(&settings.child_env, url, vars)?;
        }

        let passed = crate::plan::passed(settings, vars);
        let urls = [
            settings.child_env.junies_urls(vars),
            (options.assets).urls(settings.model(), &options.project, &passed),
            shared.registries(&settings.child_env, vars),
        ];
        let rules = Rules::new()
            .hosts(
                urls.iter()
                    .flatten()
                    .filter_map(|url| HostRule::for_url(url)),
            )
            .hosts(config.sandbox.allow_hosts.iter().cloned())
            .sockets(sandbox.allowed_sockets(&config.sandbox)?)
            .sockets([Gate::socket_in(&settings.dir.gate())]);
        Ok(Some(Self { rules }))
    }

    /// Starts the fence, and points `child_env` at its proxy.
    pub(crate) fn start(
        &self,
        settings: &Settings,
        vars: &Vars,
        child_env: &mut ChildEnv,
    ) -> Result<Restriction, Error> {
        let may_ask = settings.options.permission_mode != PermissionMode::DontAsk
            && settings.config().policy.on_ask != Some(OnAsk::Deny);
        let hosts_own = settings.boundaries.network_watcher.clone();
        let watcher = Arc::new(GateWatcher::new(may_ask, hosts_own));
        let (users_own, vars) = (settings.child_env.clone(), vars.clone());
        let fence = Fence::builder(self.rules.clone())
            .watcher(watcher.clone())
            .upstream(move |url| upstream(&users_own, url, &vars).ok().flatten())
            .start()
            .map_err(refusal)?;
        child_env.use_only_proxy(fence.proxy_address());
        Ok(Restriction { fence, watcher })
    }
}

impl Restriction {
    /// What confines a command to both `sandbox` and the fence.
    pub(crate) fn confinements(&self, sandbox: &Sandbox) -> Result<Vec<Confinement>, Error> {
        if !cfg!(target_os = "macos") {
            return Ok(vec![sandbox.confinement()?, self.fence.confinement()]);
        }
        // Seatbelt's sandboxes do not nest, so one profile holds both.
        let temporary = junie_sandbox::real_path(sandbox.temporary()).unwrap_or_default();
        let rules = self.fence.seatbelt_rules(&[&temporary]);
        Ok(vec![
            sandbox.clone().with_seatbelt_rules(rules).confinement()?,
        ])
    }

    /// From now on, questions and denials go through `gate`, whose socket must be in `folder`.
    pub(crate) fn report_to(&self, gate: &Gate, folder: &Path) -> Result<(), Error> {
        if gate.folder() != Some(folder) {
            return Err(unavailable(
                "the state folder's file system cannot hold a socket; choose another state folder",
            ));
        }
        self.watcher.connect(gate.connections());
        Ok(())
    }

    /// Why a command did not start, in the fence's words if that kept it from starting.
    pub(crate) fn explain(error: junie_process::Error) -> Error {
        Fence::refusal(&error).map_or_else(|| error.into(), refusal)
    }
}

/// Whoever allows a host expects the others to be closed.
pub(crate) fn unused_allow_lists(config: &SandboxConfig) -> Option<Problem> {
    let has_lists = !(config.allow_hosts.is_empty() && config.allow_sockets.is_empty());
    let message = "the network is open, so the allowed hosts and sockets have no effect; to close \
        all others, pass `--network restricted` or set `sandbox.network: restricted`";
    (has_lists && config.network.is_none())
        .then(|| Problem::warning(junie_codes::CONFIG_KEY_DROPPED, message))
}

/// The user's own proxy for `url`.
fn upstream(child_env: &ChildEnv, url: &str, vars: &Vars) -> Result<Option<Upstream>, Error> {
    let address = child_env.network.proxy_for(url, vars);
    let address =
        address.map_err(|_| unavailable("the proxy variable holds no usable URL; correct it"))?;
    let upstream = address.map(|address| address.expose_secret().parse());
    upstream.transpose().map_err(refusal)
}

fn refusal(error: junie_network::Error) -> Error {
    unavailable(&error.to_string())
}

fn unavailable(reason: &str) -> Error {
    let message = format!(
        "the network cannot be restricted: {reason}. To run with an open one, set \
         `sandbox.network: open`"
    );
    Error::new(junie_codes::SANDBOX_UNAVAILABLE, message)
}
