//! Finds known values under any stack of encodings.
//!
//! Every encoding of a secret is an unbroken *run* of bytes from a small alphabet, and is no
//! shorter than the secret. Ordinary text has few such runs and is skipped in long strides.
//! Each run is searched, then decoded in each way that changes it, and searched again.

use memchr::memchr_iter;
use secrecy::{ExposeSecret, SecretString};

use crate::decode::encoding::{self, Encoding, Span, base64_digit, digit_runs, hex_digit};
use crate::decode::terminal;

/// Layers that are peeled. A run that still decodes after these is removed.
const MAX_DEPTH: usize = 8;
/// Bytes that may be decoded for each byte of a run. A run that needs more is removed.
const WORK_PER_BYTE: usize = 256;
/// The widest indentation that wrapped base64 may have.
const MAX_INDENT: usize = 32;

pub(crate) struct Search {
    pub(crate) secrets: Vec<SecretString>,
    alphabet: [bool; 256],
    shortest: usize,
}

struct OverBudget;

impl Search {
    pub(crate) fn new(secrets: Vec<SecretString>) -> Self {
        let mut alphabet = [false; 256];
        let encoders = (0..=u8::MAX).filter(u8::is_ascii_alphanumeric);
        let own = secrets.iter().flat_map(|s| s.expose_secret().bytes());
        for byte in encoders.chain(*b"%\\&#;+/=-_\r\n\x1b").chain(own) {
            alphabet[usize::from(byte)] = true;
        }
        // A run must not end inside a character.
        if alphabet[0x80..].contains(&true) {
            alphabet[0x80..].fill(true);
        }
        let lengths = secrets.iter().map(|secret| secret.expose_secret().len());
        let shortest = lengths.min().unwrap_or(usize::MAX);
        Self {
            secrets,
            alphabet,
            shortest,
        }
    }

    /// The sorted, disjoint spans of `text` that must go.
    pub(crate) fn find(&self, text: &[u8]) -> Vec<Span> {
        let mut found = Vec::new();
        for run in self.runs(text) {
            let spans = self.find_in_run(&text[run.clone()]);
            found.extend(
                spans
                    .into_iter()
                    .map(|span| encoding::shift(span, run.start)),
            );
        }
        found
    }

    fn find_in_run(&self, run: &[u8]) -> Vec<Span> {
        let mut found = self.find_within_budget(run);
        if found.is_empty() {
            return found;
        }
        // What lies between the findings becomes runs of its own, with smaller budgets. Any that
        // a second scrub would take goes now.
        let starts = [0].into_iter().chain(found.iter().map(|span| span.end));
        let ends = found.iter().map(|span| span.start).chain([run.len()]);
        let leftovers = starts.zip(ends).flat_map(|(start, end)| {
            self.runs(&run[start..end])
                .map(move |piece| encoding::shift(piece, start))
        });
        let is_unclean = |piece: &Span| !self.find_within_budget(&run[piece.clone()]).is_empty();
        let unclean: Vec<Span> = leftovers.filter(is_unclean).collect();
        found.extend(unclean);
        encoding::merge(&mut found);
        found
    }

    fn find_within_budget(&self, run: &[u8]) -> Vec<Span> {
        let mut budget = run.len().saturating_mul(WORK_PER_BYTE);
        let whole = 0..run.len();
        self.examine(run, MAX_DEPTH, &mut budget)
            .unwrap_or_else(|OverBudget| vec![whole])
    }

    /// Whether the byte at `position` can be part of an encoded secret.
    #[inline]
    pub(crate) fn is_in_run(&self, text: &[u8], position: usize) -> bool {
        let byte = text[position];
        self.alphabet[usize::from(byte)] || joins_run(&text[..position], byte)
    }

    /// The runs that are long enough to hold a secret.
    fn runs(&self, text: &[u8]) -> impl Iterator<Item = Span> {
        let mut start = 0;
        std::iter::from_fn(move || {
            while text.len() - start >= self.shortest {
                // Looking from the far end rules out a whole stride at its last separator.
                let stride = start..start + self.shortest;
                if let Some(separator) = stride.clone().rfind(|&at| !self.is_in_run(text, at)) {
                    start = separator + 1;
                    continue;
                }
                let end = (stride.end..text.len()).find(|&at| !self.is_in_run(text, at));
                let run = start..end.unwrap_or(text.len());
                start = run.end;
                return Some(run);
            }
            None
        })
    }

    fn examine(
        &self,
        run: &[u8],
        depth: usize,
        budget: &mut usize,
    ) -> Result<Vec<Span>, OverBudget> {
        let mut found = self.find_literally(run);
        let mut peel = |encoding, part: Span| {
            let spans = self.peel(encoding, &run[part.clone()], depth, budget)?;
            found.extend(
                spans
                    .into_iter()
                    .map(|span| encoding::shift(span, part.start)),
            );
            Ok(())
        };

        let escapes = [
            (b'%', Encoding::Percent),
            (b'\\', Encoding::Backslash),
            (b'&', Encoding::Xml),
        ];
        for (sign, encoding) in escapes {
            if run.contains(&sign) {
                peel(encoding, 0..run.len())?;
            }
        }
        if terminal::has_code(run) {
            peel(Encoding::Terminal, 0..run.len())?;
        }
        // `+` for a space matters only if a secret has a space.
        if self.alphabet[usize::from(b' ')] && run.contains(&b'+') {
            peel(Encoding::Form, 0..run.len())?;
        }
        // Other text may run into an encoded block, so its groups can start at any digit.
        for block in digit_runs(run, (self.shortest * 4).div_ceil(3), base64_digit) {
            (0..4).try_for_each(|skip| peel(Encoding::Base64 { skip }, block.clone()))?;
        }
        for block in digit_runs(run, self.shortest * 2, hex_digit) {
            (0..2).try_for_each(|skip| peel(Encoding::Hex { skip }, block.clone()))?;
        }

        encoding::merge(&mut found);
        Ok(found)
    }

    fn peel(
        &self,
        encoding: Encoding,
        text: &[u8],
        depth: usize,
        budget: &mut usize,
    ) -> Result<Vec<Span>, OverBudget> {
        if !self.may_decode_to_run(encoding, text) {
            return Ok(Vec::new());
        }
        *budget = budget.checked_sub(text.len()).ok_or(OverBudget)?;
        let decoded = encoding.decode(text);
        let mut found = Vec::new();
        if *decoded == text {
            return Ok(found);
        }
        for run in self.runs(&decoded) {
            let depth = depth.checked_sub(1).ok_or(OverBudget)?;
            let spans = self.examine(&decoded[run.clone()], depth, budget)?;
            found.extend(
                spans
                    .into_iter()
                    .map(|span| encoding::shift(span, run.start)),
            );
        }
        if found.is_empty() {
            return Ok(found);
        }
        Ok(encoding.locate(text, &found))
    }

    /// Hashes and blobs decode to noise, which a few samples show. A run that is long enough
    /// covers `stride` whole groups of three bytes, and so one of the samples.
    fn may_decode_to_run(&self, encoding: Encoding, block: &[u8]) -> bool {
        let Some(groups) = encoding.groups(block) else {
            return true;
        };
        let stride = (self.shortest - 2) / 3;
        let fits = |byte: u8| {
            self.alphabet[usize::from(byte)] || is_blank(byte) || terminal::is_punctuation(byte)
        };
        groups
            .step_by(stride)
            .any(|group| encoding.decode_group(group).into_iter().all(fits))
    }

    fn find_literally(&self, run: &[u8]) -> Vec<Span> {
        let mut found = Vec::new();
        for secret in &self.secrets {
            let secret = secret.expose_secret().as_bytes();
            // Most runs are too short to repay setting up a substring search.
            let starts = memchr_iter(secret[0], run).filter(|&at| run[at..].starts_with(secret));
            found.extend(starts.map(|start| start..start + secret.len()));
        }
        found
    }
}

/// Whether a byte outside the alphabet is indentation or part of an escape code.
fn joins_run(before: &[u8], byte: u8) -> bool {
    if is_blank(byte) {
        let mut earlier = before.iter().rev().take(MAX_INDENT);
        return earlier.find(|&&byte| !is_blank(byte)) == Some(&b'\n');
    }
    terminal::is_punctuation(byte) && terminal::continues_code(before, byte)
}

fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}
