//! Every secret here is made up. `cases.jsonl` is synthetic and model-labelled.
#![allow(clippy::unwrap_used, clippy::panic)]

mod cases;
mod laws;
mod task_cache;

use junie_scrub::{KnownSecrets, Scrubber};

const KEY: &str = "FAKEq7Lm2XvEXAMPLE9dTz4Rb8Kw3hNc";

fn known(value: &str) -> KnownSecrets {
    KnownSecrets::new([value.into()])
}

fn scrub_json(json: &str) -> String {
    Scrubber::new(known(KEY)).scrub_json(json).unwrap().output
}
