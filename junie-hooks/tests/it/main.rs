//! The verdicts and the gate. The relay is tested with the binary, in `junie-adapter`.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod approvals;
mod config;
mod gate;
mod socket;
mod stopping;
mod verdicts;
