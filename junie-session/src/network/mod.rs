//! `sandbox.network: restricted`: what is open to a turn, and what the user hears of the rest.

mod plan;
mod watcher;

pub(crate) use plan::{NetworkPlan, Restriction, unused_allow_lists};
