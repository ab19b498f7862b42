//! Follows a shell line without running it, and lists what it would do.

mod braces;
mod builtins;
mod commands;
mod expand;
mod flow;
mod history;
mod nested;
mod state;
mod walker;

pub(crate) use flow::walk;
