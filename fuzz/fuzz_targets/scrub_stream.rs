//! Chunking changes nothing, no key is left, and masking keeps the length.
#![no_main]

mod planted;

use std::sync::LazyLock;

use junie_scrub::{KnownSecrets, Scrub, StreamScrubber};
use planted::{KEY, planted};

static KNOWN: LazyLock<KnownSecrets> = LazyLock::new(|| KnownSecrets::new([KEY.into()]));

fn through(mut stream: StreamScrubber, text: &str, chunk: usize) -> Vec<u8> {
    let mut output = Vec::new();
    for chunk in text.as_bytes().chunks(chunk) {
        stream.push(chunk, &mut output);
    }
    stream.finish(&mut output);
    output
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (text, chunk) = (planted(data), data.len() % 29 + 1);
    let whole = KNOWN.scrub(&text);
    assert_eq!(
        String::from_utf8_lossy(&through(KNOWN.stream(), &text, chunk)),
        whole
    );
    assert_eq!(KNOWN.scrub(&whole), whole);
    assert_eq!(
        through(KNOWN.masking_stream(), &text, chunk).len(),
        text.len()
    );
    for name in ["<KEY>", "<B64>", "<PCT>", "<HEX>"] {
        assert!(!whole.contains(&planted(name.as_bytes())));
    }
});
