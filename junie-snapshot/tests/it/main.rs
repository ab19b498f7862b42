//! Tests on real folders, with the real Git as the judge of ignore rules and patches.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod git;
mod ignoring;
mod laws;
mod patches;
mod restoring;
mod secrets;
mod world;
