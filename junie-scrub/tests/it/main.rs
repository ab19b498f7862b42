//! Every secret here is made up. `cases.jsonl` is synthetic and model-labelled.
#![allow(clippy::unwrap_used, clippy::panic)]

mod cases;
mod documents;
mod laws;
mod lookalikes;
mod task_cache;
mod weak;

use junie_scrub::{KnownSecrets, Scrubber, StreamScrubber};

const KEY: &str = "FAKEq7Lm2XvEXAMPLE9dTz4Rb8Kw3hNc";

fn known(value: &str) -> KnownSecrets {
    KnownSecrets::new([value.into()])
}

fn scrub_json(json: &str) -> String {
    Scrubber::new(known(KEY)).scrub_json(json).unwrap().output
}

fn streamed(mut stream: StreamScrubber, input: &[u8], chunk: usize) -> Vec<u8> {
    let mut output = Vec::new();
    input
        .chunks(chunk)
        .for_each(|chunk| stream.push(chunk, &mut output));
    stream.finish(&mut output);
    output
}
