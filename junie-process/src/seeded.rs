//! The one configuration of the property tests.

use proptest::test_runner::{Config, RngSeed};

pub(crate) fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(2651),
        failure_persistence: None,
        ..Config::default()
    }
}
