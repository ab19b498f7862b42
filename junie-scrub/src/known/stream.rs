//! Scrubs bytes that arrive in pieces, with the same result however they are cut.

use std::fmt;
use std::sync::Arc;

use zeroize::Zeroizing;

use crate::MARKER;
use crate::decode::encoding::Span;
use crate::known::named::{self, NamedValue};
use crate::known::search::Search;

/// An unbroken run is examined in windows of this size.
pub(crate) const MAX_HELD: usize = 4 << 20;
/// Windows share this much, so it is the longest encoded form that is sure to be found.
const OVERLAP: usize = 256 << 10;

#[derive(Clone, Copy)]
pub(crate) enum Replacement {
    Marker,
    Mask,
}

/// Removes known values from a stream, holding back only what may be the start of one.
pub struct StreamScrubber {
    search: Arc<Search>,
    named: Arc<[NamedValue]>,
    /// The run that the input has not ended yet.
    run: Held,
    /// What has left `run`, and may be a name that its value has yet to follow.
    name: Held,
}

impl StreamScrubber {
    pub(crate) fn new(
        search: &Arc<Search>,
        named: &Arc<[NamedValue]>,
        replacement: Replacement,
    ) -> Self {
        Self {
            search: search.clone(),
            named: named.clone(),
            run: Held::new(replacement),
            name: Held::new(replacement),
        }
    }

    /// Takes more input, which need not be UTF-8, and appends what is now safe to `output`.
    pub fn push(&mut self, input: &[u8], output: &mut Vec<u8>) {
        if self.named.is_empty() {
            return self.run.push(&self.search, input, output);
        }
        for piece in input.chunks(MAX_HELD) {
            self.run.push(&self.search, piece, &mut self.name.bytes);
            self.release_named(false, output);
        }
    }

    /// Appends the rest, and returns how many secrets the whole stream had.
    pub fn finish(mut self, output: &mut Vec<u8>) -> u64 {
        if self.named.is_empty() {
            self.run.finish(&self.search, output);
        } else {
            self.run.finish(&self.search, &mut self.name.bytes);
            self.release_named(true, output);
        }
        self.run.removed + self.name.removed
    }

    fn release_named(&mut self, is_last: bool, output: &mut Vec<u8>) {
        let found = named::find(&self.named, &self.name.bytes, is_last);
        self.name.release(found.settled, &found.spans, output);
    }
}

/// Bytes that are not yet known to be safe.
struct Held {
    bytes: Zeroizing<Vec<u8>>,
    replacement: Replacement,
    removed: u64,
}

impl Held {
    fn new(replacement: Replacement) -> Self {
        Self {
            bytes: Zeroizing::default(),
            replacement,
            removed: 0,
        }
    }

    fn push(&mut self, search: &Search, mut input: &[u8], output: &mut Vec<u8>) {
        if search.secrets.is_empty() {
            return output.extend_from_slice(input);
        }
        while !input.is_empty() {
            let old_length = self.bytes.len();
            let (piece, rest) = input.split_at(input.len().min(MAX_HELD - old_length));
            input = rest;
            self.bytes.extend_from_slice(piece);

            let separator =
                (old_length..self.bytes.len()).rfind(|&at| !search.is_in_run(&self.bytes, at));
            if let Some(separator) = separator {
                let spans = search.find(&self.bytes[..separator]);
                self.release(separator + 1, &spans, output);
            } else if self.bytes.len() == MAX_HELD {
                self.release_window(search, output);
            }
        }
    }

    fn finish(&mut self, search: &Search, output: &mut Vec<u8>) {
        let spans = search.find(&self.bytes);
        self.release(self.bytes.len(), &spans, output);
    }

    fn release_window(&mut self, search: &Search, output: &mut Vec<u8>) {
        let mut spans = search.find(&self.bytes);
        spans.retain(|span| span.start < MAX_HELD - OVERLAP);
        let last_end = spans.last().map_or(0, |span| span.end);
        self.release(last_end.max(MAX_HELD - OVERLAP), &spans, output);
    }

    fn release(&mut self, length: usize, spans: &[Span], output: &mut Vec<u8>) {
        let mut copied = 0;
        for span in spans {
            let before = &self.bytes[copied..span.start];
            match self.replacement {
                Replacement::Marker => {
                    output.extend_from_slice(before);
                    output.extend_from_slice(MARKER.as_bytes());
                }
                Replacement::Mask => {
                    // A backslash left without its escape would break the JSON around it.
                    let backslashes = before.iter().rev().take_while(|&&byte| byte == b'\\');
                    let start = span.start - backslashes.count() % 2;
                    output.extend_from_slice(&self.bytes[copied..start]);
                    output.extend(self.bytes[start..span.end].iter().map(mask));
                }
            }
            copied = span.end;
        }
        output.extend_from_slice(&self.bytes[copied..length]);
        self.bytes.drain(..length);
        self.removed += spans.len() as u64;
    }
}

fn mask(byte: &u8) -> u8 {
    match byte {
        b'\r' | b'\n' => *byte,
        _ => b'*',
    }
}

impl fmt::Debug for StreamScrubber {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("StreamScrubber")
            .finish_non_exhaustive()
    }
}
