//! Changes as a patch in Git's format.

mod binary;
mod file;
mod format;
mod text;

pub use file::{FileDiff, Omission, file_diffs};
pub use text::LineCounts;
