//! The checks. The validating child process is tested with the binary, in `junie-adapter`.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod output_schema;
mod verify;
