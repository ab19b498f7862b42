//! Confines Junie, and all that it starts, with the kernel's own means.

mod layout;
mod paths;
mod planned;

pub use junie_config::{SandboxConfig, SandboxMode};
#[doc(hidden)]
pub use layout::Layout;
#[doc(hidden)]
pub use planned::Sandbox;
