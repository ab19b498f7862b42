#![doc = include_str!("../README.md")]

mod address;
mod denial;
mod error;
mod fence;
mod host;
mod judge;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;
mod proxy;
mod rules;
mod seatbelt;

#[cfg(target_os = "linux")]
use linux as platform;
#[cfg(not(target_os = "linux"))]
use portable as platform;

pub use denial::{Denial, Watcher};
pub use error::Error;
pub use fence::{Fence, FenceBuilder, check_system};
pub use host::{Destination, HostRule};
pub use proxy::Upstream;
pub use rules::{Permit, Rules};
pub use seatbelt::seatbelt_rules;
