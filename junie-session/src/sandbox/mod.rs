//! Puts the sandbox and the shared toolchains of a turn together.

mod layout;
mod setup;
mod trust;

pub use junie_sandbox::{Sandbox, SandboxConfig, SandboxMode};
pub(crate) use layout::own_secrets;
pub use setup::Setup;
