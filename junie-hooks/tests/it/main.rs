//! The verdicts, the checks and the gate. The relay is tested with the binary, in `junie-adapter`.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

#[cfg(unix)]
mod approvals;
mod config;
#[cfg(unix)]
mod gate;
mod output_schema;
mod seeded;
#[cfg(unix)]
mod socket;
mod verdicts;
#[cfg(unix)]
mod verify;
