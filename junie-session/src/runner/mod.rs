//! The one owner of a turn: its lock, gate, child, decoder and secrets.
//!
//! `start` makes a [`Runner`] or a refusal. `follow` then attends to Junie until it has gone, and
//! `finish` is the only way to an ending.

mod activity;
mod finish;
mod follow;
mod journal;
mod stage;
mod start;
mod state;
mod surroundings;
mod toolbox;

pub(crate) use start::rehearse;
pub(crate) use state::off_thread;
pub(crate) use state::{Finished, Request, Runner};
pub use toolbox::Toolbox;
