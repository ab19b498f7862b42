//! Reads a Git repository without running anything that it configures.
//!
//! A repository's config can name programs, such as `core.fsmonitor` and filters, which Git runs
//! for a mere `git status`. So its files are read directly, and where objects must be read,
//! [`PlainGit`] runs Git under a config of its own. Nothing here writes to a repository.

mod config;
mod index;
mod pattern;
mod plain;
mod repository;
mod user;

pub use config::{Config, Setting};
pub(crate) use pattern::Pattern;
pub use plain::PlainGit;
pub use repository::{Repository, blob_id};
pub use user::User;
