//! Collects what the shares of one turn put into the session. Each tool's module fills it.

mod caches;
mod files;
mod folders;
mod left_out;
mod state;
mod variables;

pub(super) use state::Plan;
