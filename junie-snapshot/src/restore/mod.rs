//! Takes changes back, in three stages: plan, save what will be replaced, and write.

mod inspect;
mod plan;
mod save;
mod step;
mod write;

pub use step::{Finding, LeftAlone, Restore, Step};
