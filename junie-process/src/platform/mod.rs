//! A child and its descendants as one thing, by each system's means.
//!
//! `Tree` has the same methods everywhere: `spawn`, `signal`, `suspend`, `resume`, `survivors`,
//! which names them, `kill_survivors`, which says whether it found any, and two after which
//! nothing is signalled again: `release` when all are dead, and `leave` when they may run on.
#![allow(
    unsafe_code,
    reason = "std has no groups, limits, terminal modes or job objects"
)]

#[cfg(unix)]
#[cfg_attr(target_os = "linux", path = "family_by_mark.rs")]
#[cfg_attr(not(target_os = "linux"), path = "family_by_parent.rs")]
mod family;
#[cfg(target_os = "linux")]
mod mark;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
mod watchdog;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
mod windows_process;

#[cfg(unix)]
pub(crate) use self::{
    signals::suspend_this_process,
    unix::{Tree, signal_of},
};
#[cfg(unix)]
pub use self::{
    signals::{is_alive, is_ignored},
    watchdog::detach,
};
#[cfg(windows)]
pub(crate) use windows::{Tree, signal_of};
#[cfg(windows)]
pub use windows_process::{detach, is_alive, parent_id};
