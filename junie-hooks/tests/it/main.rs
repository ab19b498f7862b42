//! The verdicts, the checks and the gate. The relay is tested with the binary, in `junie-adapter`.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod approvals;
mod config;
mod gate;
mod output_schema;
mod socket;
mod verdicts;
mod verify;
