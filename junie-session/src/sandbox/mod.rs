//! Puts the sandbox and the shared toolchains of a turn together.

mod layout;
mod setup;
mod trust;

pub use junie_sandbox::{Sandbox, SandboxConfig, SandboxMode};
pub use setup::Setup;
