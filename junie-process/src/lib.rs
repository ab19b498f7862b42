#![doc = include_str!("../README.md")]

mod child;
mod command;
mod confinement;
mod error;
mod exit;
mod ladder;
mod platform;
mod supervisor;

pub use child::{Captured, Child, Output};
pub use command::{Command, Launcher, SystemLauncher};
pub use confinement::Confinement;
pub use error::Error;
pub use exit::{Cause, Exit};
pub use platform::is_alive;
