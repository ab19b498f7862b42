//! What a session's turns changed in the project, and taking that back.

mod archive;
mod own_work;
mod stored;
mod turn;

pub(crate) use stored::close_killed_turn;
pub use stored::{Changes, listed};
pub(crate) use turn::{Findings, Snapshots};
