//! Undo and redo: choose the turn, plan, check, save, and only then write.

mod choose;
mod notes;
mod plan;
mod report;
mod run;

pub use report::{Action, Restored, RestoredFile, SkippedFile};
pub use run::Options;
