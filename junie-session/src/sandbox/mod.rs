//! Confines Junie, and all that it starts, with the kernel's own means.

mod config;
mod layout;
mod mode;
mod planned;

pub use config::SandboxConfig;
#[doc(hidden)]
pub use layout::Layout;
pub use mode::SandboxMode;
#[doc(hidden)]
pub use planned::Sandbox;
