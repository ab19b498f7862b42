#![doc = include_str!("../README.md")]

mod boundaries;
mod builder;
mod config;
mod continuation;
mod env_source;
mod error;
mod guards;
mod helpers;
mod memory;
mod named_files;
mod options;
mod plan;
mod redactor;
mod runner;
pub mod sandbox;
mod session;
mod settings;
mod store;
mod turn;

pub use async_trait::async_trait;
pub use builder::SessionBuilder;
pub use config::{Config, ConfigLayers, Limits, WarningCode};
pub use continuation::Continuation;
pub use env_source::AsyncEnvSource;
pub use error::Error;
pub use helpers::helpers_if_invoked;
pub use junie_protocol::{Event, Outcome, TurnResult, TurnStatus};
pub use session::Session;
pub use store::{FileStore, SessionStore, StoreError};
pub use turn::Turn;
pub use {
    junie_args as args, junie_env as env, junie_hooks as hooks, junie_install as install,
    junie_policy as policy, junie_process as process, junie_protocol as protocol,
    junie_scrub as scrub,
};
