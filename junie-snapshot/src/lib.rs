#![doc = include_str!("../README.md")]

mod compare;
mod digest;
mod error;
mod files;
pub mod git;
mod node;
mod patch;
mod path;
mod record;
mod restore;
mod rules;
mod secrets;
mod snapshot;
mod stamp;
mod store;
mod tree;

pub use compare::{Change, Origin, compare, compose};
pub use digest::Digest;
pub use error::Error;
pub use files::{create_private_folder, write_atomically};
pub use node::{Content, Node};
pub use patch::{FileDiff, LineCounts, Omission, file_diffs};
pub use path::TreePath;
pub use restore::{Finding, LeftAlone, Restore, Step};
pub use secrets::{NoSecrets, Redacted, Secrets};
pub use snapshot::{Provenance, Snapshot};
pub use store::Store;
pub use tree::{Limits, Tree};
