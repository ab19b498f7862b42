//! Tests of the public interface.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod document;
mod text;
