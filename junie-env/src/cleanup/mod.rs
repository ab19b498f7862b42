//! Takes the keys out of a session's files.

mod leftovers;
mod mask;
mod sweep;

pub(crate) use sweep::{after_turn, mark_unclean, recover};
