//! Linux: Landlock.

mod grants;
mod root;
mod ruleset;

pub(crate) use ruleset::Landlock;
