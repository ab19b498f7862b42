//! The command that Junie runs for each hook, and how it reaches the gate.

pub(crate) mod endpoint;
pub(crate) mod program;
pub(crate) mod shell;
pub(crate) mod wire;
