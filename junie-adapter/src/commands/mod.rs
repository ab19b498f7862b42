//! One module for each of the simpler commands.

pub(crate) mod describe;
mod next_command;
pub(crate) mod prepare;
pub(crate) mod replay;
pub(crate) mod run;
mod run_settings;
pub(crate) mod scrub;
pub(crate) mod sessions;
