//! Tells whether a destructive command would destroy only what the running turn made.
//!
//! Whatever cannot be seen counts as the user's.

mod discard;
mod judge;
mod listing;
mod save;

pub use discard::Discard;
