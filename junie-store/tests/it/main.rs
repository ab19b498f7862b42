//! Tests of the public interface. Every key here is made up.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod cleanup;
mod history;
mod lock;
mod records;
mod settings;

const KEY: &str = "perm-FAKE-0123456789abcdef";
