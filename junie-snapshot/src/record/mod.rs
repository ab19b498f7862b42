//! Takes a snapshot: first the walk, which is quick and meets the limits, then the contents.

mod contents;
mod leaks;
mod snapshots;
mod walk;

pub(crate) use contents::{Keep, Withheld};
