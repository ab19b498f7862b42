//! Notes which hosts Junie asks for in a restricted turn.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use junie_network::{Denial, Destination, Watcher};

/// It lets every host through, since Junie would retry a closed one for minutes.
#[derive(Default)]
pub(super) struct HostLog(Mutex<Hosts>);

#[derive(Default)]
pub(super) struct Hosts {
    /// All that Junie went to through the proxy.
    pub(super) reached: BTreeSet<String>,
    /// Those that a real turn would have blocked.
    pub(super) not_allowed: BTreeSet<String>,
    /// What no host's name can open, such as DNS or a socket.
    pub(super) closed: BTreeSet<String>,
}

impl HostLog {
    pub(super) fn hosts(&self) -> MutexGuard<'_, Hosts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watcher for HostLog {
    fn denied(&self, denial: &Denial) {
        self.hosts().closed.insert(denial.target());
    }

    fn ask(&self, destination: &Destination) -> bool {
        self.hosts().not_allowed.insert(destination.as_rule());
        true
    }

    fn reached(&self, destination: &Destination) {
        self.hosts().reached.insert(destination.as_rule());
    }
}
