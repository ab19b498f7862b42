//! The parts of a session that a host can supply itself.

use std::sync::Arc;

use junie_args::ArgPolicy;
use junie_hooks::{Approver, HookHandler, Relay};
use junie_install::CliProvider;
use junie_process::{Control, Launcher, SystemLauncher};
use junie_scrub::Scrub;
use junie_store::JanitorProgram;

use crate::{FileStore, SessionStore};

pub(crate) struct Boundaries {
    /// `None` stands for the installer of the config's `cli`.
    pub(crate) cli: Option<Box<dyn CliProvider>>,
    pub(crate) store: Box<dyn SessionStore>,
    pub(crate) launcher: Arc<dyn Launcher>,
    pub(crate) handlers: Vec<Arc<dyn HookHandler>>,
    pub(crate) approver: Option<Arc<dyn Approver>>,
    pub(crate) network_watcher: Option<Arc<dyn junie_network::Watcher>>,
    pub(crate) scrub: Option<Arc<dyn Scrub>>,
    pub(crate) arg_policy: Option<Box<dyn ArgPolicy>>,
    pub(crate) relay: Relay,
    pub(crate) janitor: JanitorProgram,
    pub(crate) control: Control,
}

impl Default for Boundaries {
    fn default() -> Self {
        Self {
            cli: None,
            store: Box::new(FileStore),
            launcher: Arc::new(SystemLauncher),
            handlers: Vec::new(),
            approver: None,
            network_watcher: None,
            scrub: None,
            arg_policy: None,
            relay: Relay::default(),
            janitor: JanitorProgram::default(),
            control: Control::default(),
        }
    }
}
