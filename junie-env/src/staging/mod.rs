//! The files that Junie is given for one turn.

mod assets;
mod mcp;
mod native_config;
mod stage;

pub use assets::{Assets, Link};
pub use mcp::McpServers;
pub use stage::{Staged, Staging};
