//! The child's environment, as a pure function of the surrounding one and the settings.

mod auth;
mod child;
mod host_task;
mod jvm;
mod locators;
mod names;
mod network;
mod shell_startup;
mod vars;

pub use auth::{AUTH_VARIABLES, key_variables};
pub use child::{ChildEnv, TurnSecrets};
pub use host_task::HostTask;
pub(crate) use names::project_entry;
pub use names::{BASIC_VARIABLES, PassedSecret, PassedVariable};
pub use network::{NetworkConfig, Proxy};
pub use shell_startup::{KEEP_KEYS_VARIABLE, ShellStartup};
pub use vars::{EnvSource, ProcessEnv, Vars};
