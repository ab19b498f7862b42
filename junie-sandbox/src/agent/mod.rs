//! The sandbox of a coding agent: from the user's settings and a project to a plan.

mod choice;
mod config;
mod conflicts;
mod instructions;
mod layout;
mod mode;
mod network;
mod notes;
mod places;
mod refusal;
mod sandbox;
mod temporary;

pub use choice::{Choice, Purpose};
pub use config::SandboxConfig;
pub use layout::Layout;
pub use mode::SandboxMode;
pub use network::NetworkMode;
pub use refusal::Refusal;
pub use sandbox::Sandbox;
