#![doc = include_str!("../README.md")]

mod builder;
mod config;
mod config_text;
mod continuation;
mod error;
mod launch;
mod pump;
pub mod sandbox;
mod session;
mod store;
mod turn;

pub use async_trait::async_trait;
pub use builder::SessionBuilder;
pub use config::{Config, Limits};
pub use continuation::Continuation;
pub use error::Error;
pub use junie_protocol::{Event, Outcome};
pub use session::Session;
pub use store::{FileStore, SessionStore, StoreError};
pub use turn::Turn;
pub use {
    junie_args as args, junie_env as env, junie_hooks as hooks, junie_install as install,
    junie_process as process, junie_protocol as protocol, junie_scrub as scrub,
};
