//! Tests on real folders and repositories. A shell script stands for each turn.
#![cfg(unix)]
#![allow(clippy::panic, clippy::unwrap_used)]

mod diffs;
mod git;
mod laws;
mod own_work;
mod space;
mod undoing;
mod world;
