//! Tests of the public interface. Every key here is made up.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod defaults;
// It drives Git through `sh`. Wine has neither.
#[cfg(unix)]
mod git;
mod home;
mod machine;
mod registries;
mod settings;
