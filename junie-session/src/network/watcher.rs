//! Carries the fence's questions and denials from its threads to the gate.

use std::sync::{Arc, OnceLock};

use junie_hooks::Connections;
use junie_network::{Denial, Destination, Watcher};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

pub(super) struct GateWatcher {
    /// The gate opens after the fence has started.
    gate: OnceLock<(Connections, Handle)>,
    may_ask: bool,
    hosts_own: Option<Arc<dyn Watcher>>,
}

impl GateWatcher {
    pub(super) fn new(may_ask: bool, hosts_own: Option<Arc<dyn Watcher>>) -> Self {
        Self {
            gate: OnceLock::new(),
            may_ask,
            hosts_own,
        }
    }

    /// It must be called inside a tokio runtime.
    pub(super) fn connect(&self, connections: Connections) {
        self.gate.get_or_init(|| (connections, Handle::current()));
    }

    fn ask_person(&self, destination: &Destination) -> bool {
        let Some((connections, runtime)) = self.gate.get() else {
            return false;
        };
        let (connections, host, may_ask) =
            (connections.clone(), destination.as_rule(), self.may_ask);
        let (reply, answer) = oneshot::channel();
        runtime.spawn(async move { reply.send(connections.allows(&host, may_ask).await) });
        answer.blocking_recv().unwrap_or(false)
    }
}

impl Watcher for GateWatcher {
    fn denied(&self, denial: &Denial) {
        self.hosts_own.iter().for_each(|it| it.denied(denial));
        if let Some((connections, _)) = self.gate.get() {
            let (reason, remedy) = explain(denial);
            connections.denied(&denial.target(), reason, remedy.as_deref());
        }
    }

    fn ask(&self, destination: &Destination) -> bool {
        self.hosts_own.iter().any(|it| it.ask(destination)) || self.ask_person(destination)
    }

    fn reached(&self, destination: &Destination) {
        self.hosts_own.iter().for_each(|it| it.reached(destination));
    }
}

/// Why it is closed, and the setting that opens it, if one does.
fn explain(denial: &Denial) -> (&'static str, Option<String>) {
    let allow = |destination: &Destination| {
        let host = destination.as_rule();
        // A shell would take the brackets of an IPv6 address for a pattern.
        let quote = if host.contains('[') { "'" } else { "" };
        Some(format!(
            "--allow-host {quote}{host}{quote}, or `sandbox.allowHosts` in the config"
        ))
    };
    match denial {
        Denial::Host(destination) => ("the network is restricted", allow(destination)),
        Denial::PrivateAddress(destination) => (
            "only a pattern allows this name, and it has a private address",
            allow(destination),
        ),
        Denial::Direct(_) => (
            "other machines can only be reached through the proxy in HTTPS_PROXY, and this program ignored it",
            None,
        ),
        Denial::NameLookup => (
            "a program looked up a name itself, and only those that use the proxy in HTTPS_PROXY can reach a host",
            None,
        ),
        Denial::Datagram(_) => ("UDP is open only between Junie's own programs", None),
        Denial::Socket(_) => (
            "the socket belongs to another program",
            Some("`sandbox.allowSockets` in the config".to_owned()),
        ),
        _ => ("the socket belongs to another program", None),
    }
}
