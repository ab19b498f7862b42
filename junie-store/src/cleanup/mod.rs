//! Takes the keys out of a session's files.

mod changed;
mod clock;
mod janitor;
mod leaks;
mod logged_keys;
mod mask;
mod sweep;

pub(crate) use clock::ClockWatch;
pub use janitor::{
    CloseTurn, Janitor, JanitorProgram, janitor_if_invoked, janitor_with_if_invoked,
};
pub use leaks::{KeySearch, search_for_keys};
pub(crate) use sweep::{after_turn, mark_unclean, recover};
