//! The sources of verdicts, and the config that sets them up.

pub(crate) mod command;
pub(crate) mod config;
pub(crate) mod sources;
pub(crate) mod tool_filter;
pub(crate) mod unknown_keys;
