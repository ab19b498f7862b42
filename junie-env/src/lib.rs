#![doc = include_str!("../README.md")]

mod assets;
mod auth;
mod child;
mod error;
mod files;
mod homes;
mod id_file;
mod jvm;
mod leftovers;
mod locators;
mod lock;
mod mask;
mod mcp;
mod name;
mod native_config;
mod network;
mod session_dir;
mod staging;
mod vars;

pub use assets::{Assets, Link};
pub use auth::{AUTH_VARIABLES, key_variables};
pub use child::{ChildEnv, PassedVariable};
pub use error::Error;
pub use homes::{bootstrap_dir, project_home, real_home};
pub use lock::SessionLock;
pub use mcp::McpServers;
pub use name::SessionName;
pub use network::{NetworkConfig, Proxy};
pub use session_dir::{SessionDir, SessionInfo};
pub use staging::{Staged, Staging};
pub use vars::{EnvSource, Platform, ProcessEnv, Vars};
