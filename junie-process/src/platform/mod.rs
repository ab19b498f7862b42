//! A child and its descendants as one thing, by each system's means.
//!
//! `Tree` has the same four methods everywhere: `spawn`, `signal`, `kill_survivors`, which says
//! whether it found any, and `release`, after which nothing is signalled again.
#![allow(
    unsafe_code,
    reason = "std has no groups, limits, terminal modes or job objects"
)]

#[cfg(target_os = "linux")]
mod family_by_mark;
#[cfg(all(unix, not(target_os = "linux")))]
mod family_by_parent;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
use family_by_mark::Family;
#[cfg(all(unix, not(target_os = "linux")))]
use family_by_parent::Family;
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

pub use system::is_alive;
pub(crate) use system::{Tree, signal_of};
