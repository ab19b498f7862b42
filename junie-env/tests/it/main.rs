//! Tests of the public interface. Every key here is made up.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod assets;
mod cleanup;
mod document;
mod history;
mod layout;
mod mcp;
mod models;
mod network;
mod records;
mod secrets;
mod share;
mod staging;
mod variables;

const KEY: &str = "perm-FAKE-0123456789abcdef";
