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

use proptest::test_runner::{Config, RngSeed};

const KEY: &str = "perm-FAKE-0123456789abcdef";

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(2651),
        failure_persistence: None,
        ..Config::default()
    }
}
