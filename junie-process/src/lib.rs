#![doc = include_str!("../README.md")]

mod child;
mod clock;
mod command;
mod confinement;
mod control;
mod error;
mod escalation;
mod exit;
mod launcher;
mod pipes;
mod platform;
mod supervisor;
mod sweep;

pub use child::{Captured, Child, Output};
pub use command::Command;
pub use confinement::Confinement;
#[cfg(target_os = "linux")]
pub use confinement::Landlock;
pub use control::{Control, Pause};
pub use error::Error;
pub use exit::{Cause, Exit};
pub use launcher::{Launcher, SystemLauncher};
#[cfg(unix)]
pub use platform::is_ignored;
#[cfg(windows)]
pub use platform::parent_id;
pub use platform::{detach, is_alive};
