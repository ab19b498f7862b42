//! Tests of the public interface. Every key here is made up.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod blanks;
mod config;
mod layers;
