//! `diff`, `undo` and `redo`.

mod diff;
mod restore;
mod which;

pub(crate) use diff::diff;
pub(crate) use restore::restore;
