//! Scrubs bytes that arrive in pieces, with the same result however they are cut.

use std::fmt;

use zeroize::Zeroizing;

use crate::encoding::Span;
use crate::{KnownSecrets, MARKER};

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
    secrets: KnownSecrets,
    replacement: Replacement,
    /// The run that the input has not ended yet.
    held: Zeroizing<Vec<u8>>,
    removed: u64,
}

impl StreamScrubber {
    pub(crate) fn new(secrets: KnownSecrets, replacement: Replacement) -> Self {
        Self {
            secrets,
            replacement,
            held: Zeroizing::default(),
            removed: 0,
        }
    }

    /// Takes more input, which need not be UTF-8, and appends what is now safe to `output`.
    pub fn push(&mut self, mut input: &[u8], output: &mut Vec<u8>) {
        if self.secrets.is_empty() {
            return output.extend_from_slice(input);
        }
        while !input.is_empty() {
            let old_length = self.held.len();
            let (piece, rest) = input.split_at(input.len().min(MAX_HELD - old_length));
            input = rest;
            self.held.extend_from_slice(piece);

            let search = &self.secrets.0;
            let separator =
                (old_length..self.held.len()).rfind(|&at| !search.is_in_run(&self.held, at));
            if let Some(separator) = separator {
                let spans = search.find(&self.held[..separator]);
                self.release(separator + 1, &spans, output);
            } else if self.held.len() == MAX_HELD {
                self.release_window(output);
            }
        }
    }

    /// Appends the rest, and returns how many secrets the whole stream had.
    pub fn finish(mut self, output: &mut Vec<u8>) -> u64 {
        let spans = self.secrets.0.find(&self.held);
        self.release(self.held.len(), &spans, output);
        self.removed
    }

    fn release_window(&mut self, output: &mut Vec<u8>) {
        let mut spans = self.secrets.0.find(&self.held);
        spans.retain(|span| span.start < MAX_HELD - OVERLAP);
        let last_end = spans.last().map_or(0, |span| span.end);
        self.release(last_end.max(MAX_HELD - OVERLAP), &spans, output);
    }

    fn release(&mut self, length: usize, spans: &[Span], output: &mut Vec<u8>) {
        let mut copied = 0;
        for span in spans {
            let before = &self.held[copied..span.start];
            match self.replacement {
                Replacement::Marker => {
                    output.extend_from_slice(before);
                    output.extend_from_slice(MARKER.as_bytes());
                }
                Replacement::Mask => {
                    // A backslash left without its escape would break the JSON around it.
                    let backslashes = before.iter().rev().take_while(|&&byte| byte == b'\\');
                    let start = span.start - backslashes.count() % 2;
                    output.extend_from_slice(&self.held[copied..start]);
                    output.extend(self.held[start..span.end].iter().map(mask));
                }
            }
            copied = span.end;
        }
        output.extend_from_slice(&self.held[copied..length]);
        self.held.drain(..length);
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
