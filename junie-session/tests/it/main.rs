//! The lifecycle against `fake-junie`. Every key here is made up.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod boundaries;
mod lifecycle;
mod stopping;
mod world;
