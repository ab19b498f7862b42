//! MCP servers: read in any tool's dialect, and written in Junie's.

mod dialects;
mod expand;
mod render;
mod server;
mod servers;
mod tool_lists;

pub use servers::McpServers;
pub use tool_lists::McpToolLists;
