//! Property tests that are quick, and the same on every run.

use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

pub(crate) fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(2651),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
