#![doc = include_str!("../README.md")]

mod assets;
mod attachments;
mod error;
mod links;
mod mcp;
mod models;
mod native_config;
mod passed;
mod project;
mod references;
mod request;
mod stage;

pub use assets::Assets;
pub use attachments::Attachment;
pub use error::Error;
pub use links::Link;
pub use mcp::{McpServers, McpToolLists};
pub use models::ModelProfile;
pub use passed::Passed;
pub use project::ProjectAssets;
pub use request::Staging;
pub use stage::Staged;
