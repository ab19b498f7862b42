//! Plans, and real children on the real kernel. Every file here is a scratch one.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

// These two try Landlock.
#[cfg(target_os = "linux")]
mod agent;
#[cfg(target_os = "linux")]
mod kernel;
// Windows has no sandbox to plan.
#[cfg(unix)]
mod plans;
#[cfg(unix)]
mod scratch;
