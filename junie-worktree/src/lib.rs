#![doc = include_str!("../README.md")]

mod create;
mod error;
mod git;
mod remove;
mod status;
mod worktree;

pub use create::{Created, branch_name};
pub use error::Error;
pub use remove::{Branch, Removal};
pub use worktree::{Worktree, Worktrees};
