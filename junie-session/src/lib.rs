#![doc = include_str!("../README.md")]

mod boundaries;
mod builder;
pub mod changes;
mod checks;
mod continuation;
mod env_source;
mod error;
mod guards;
mod helpers;
mod id_store;
mod memory;
mod named_files;
mod network;
mod options;
mod plan;
mod redactor;
mod remembered;
mod runner;
pub mod sandbox;
mod session;
mod settings;
mod turn;
pub mod worktree;

pub use async_trait::async_trait;
pub use builder::SessionBuilder;
pub use changes::Changes;
pub use continuation::Continuation;
pub use env_source::AsyncEnvSource;
pub use error::Error;
pub use helpers::helpers_if_invoked;
pub use id_store::{FileStore, SessionStore, StoreError};
pub use junie_config::{Config, ConfigLayers, Limits, WarningCode};
pub use junie_protocol::{Event, Outcome, TurnResult, TurnStatus};
pub use runner::Toolbox;
pub use session::Session;
pub use turn::Turn;
pub use {
    junie_args as args, junie_assets as assets, junie_config as config, junie_env as env,
    junie_hooks as hooks, junie_install as install, junie_policy as policy,
    junie_process as process, junie_protocol as protocol, junie_scrub as scrub,
    junie_share as share, junie_snapshot as snapshot, junie_store as store, junie_undo as undo,
};
