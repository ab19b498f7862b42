//! Lenient decoders that can say where each decoded byte came from.
//!
//! Library decoders reject what is not well formed and forget positions. These take any bytes,
//! and map a finding in the decoded text back to the span that must be removed.

use std::ops::Range;
use std::slice::ChunksExact;

use zeroize::Zeroizing;

use crate::decode::escapes::{
    backslash_escape, form_escape, percent_escape, terminal_code, walk_escapes, xml_escape,
};

pub(crate) type Span = Range<usize>;

/// A string with more unknown credentials than this goes whole, which bounds the memory for spans.
pub(crate) const MAX_FINDINGS: usize = 100_000;

const NOT_A_DIGIT: u8 = 0xFF;
/// Both base64 alphabets at once.
const BASE64_DIGITS: [u8; 256] = {
    let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut digits = [NOT_A_DIGIT; 256];
    let mut value = 0;
    while value < alphabet.len() {
        digits[alphabet[value] as usize] = value as u8;
        value += 1;
    }
    digits[b'-' as usize] = 62;
    digits[b'_' as usize] = 63;
    digits
};

/// One layer of encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Percent,
    /// Percent-encoding in which `+` is a space.
    Form,
    Backslash,
    Xml,
    /// Escape codes, which stand for nothing.
    Terminal,
    /// `skip` digits come before the first whole group.
    Base64 {
        skip: usize,
    },
    Hex {
        skip: usize,
    },
}

impl Encoding {
    pub(crate) fn decode(self, text: &[u8]) -> Zeroizing<Vec<u8>> {
        // No layer grows, so the buffer never moves and leaves no copy behind.
        let mut decoded = Zeroizing::new(Vec::with_capacity(text.len()));
        self.walk(text, |byte, _| decoded.push(byte));
        decoded
    }

    pub(crate) fn decode_text(self, text: &[u8]) -> String {
        into_text(std::mem::take(&mut *self.decode(text)))
    }

    /// Turns sorted, disjoint spans of the decoded text into spans of `text`.
    pub(crate) fn locate(self, text: &[u8], decoded_spans: &[Span]) -> Vec<Span> {
        let mut located = Vec::with_capacity(decoded_spans.len());
        let (mut position, mut start) = (0, 0);
        self.walk(text, |_, source| {
            if let Some(span) = decoded_spans.get(located.len()) {
                if position == span.start {
                    start = source.start;
                }
                if position + 1 == span.end {
                    located.push(start..source.end);
                }
            }
            position += 1;
        });
        located
    }

    /// The digits of each three bytes, if `block` is base64 or hex on one line.
    pub(crate) fn groups(self, block: &[u8]) -> Option<ChunksExact<'_, u8>> {
        let (skip, digits) = match self {
            Self::Base64 { skip } => (skip, 4),
            Self::Hex { skip } => (skip, 6),
            _ => return None,
        };
        let is_one_line = memchr::memchr2(b'\r', b'\n', block).is_none();
        is_one_line.then(|| block[skip..].chunks_exact(digits))
    }

    /// The bytes of one of [`Encoding::groups`].
    pub(crate) fn decode_group(self, group: &[u8]) -> [u8; 3] {
        let append = |bits: u32, &byte: &u8| match self {
            Self::Hex { .. } => bits << 4 | u32::from(hex_digit(byte).unwrap_or(0)),
            _ => bits << 6 | u32::from(base64_digit(byte).unwrap_or(0)),
        };
        let [_, bytes @ ..] = group.iter().fold(0, append).to_be_bytes();
        bytes
    }

    fn walk(self, text: &[u8], emit: impl FnMut(u8, Span)) {
        match self {
            Self::Percent => walk_escapes(text, percent_escape, emit),
            Self::Form => walk_escapes(text, form_escape, emit),
            Self::Backslash => walk_escapes(text, backslash_escape, emit),
            Self::Xml => walk_escapes(text, xml_escape, emit),
            Self::Terminal => walk_escapes(text, terminal_code, emit),
            Self::Base64 { skip } => walk_digits(text, skip, 6, base64_digit, emit),
            Self::Hex { skip } => walk_digits(text, skip, 4, hex_digit, emit),
        }
    }
}

/// Bytes that are not UTF-8 become `?`, one for one, so that positions stay right.
pub(crate) fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|invalid| {
        let bytes = Zeroizing::new(invalid.into_bytes());
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|_| '?'));
        }
        text
    })
}

pub(crate) fn base64_digit(byte: u8) -> Option<u8> {
    Some(BASE64_DIGITS[usize::from(byte)]).filter(|&digit| digit != NOT_A_DIGIT)
}

pub(crate) fn hex_digit(byte: u8) -> Option<u8> {
    char::from(byte).to_digit(16).map(|digit| digit as u8)
}

/// The stretches of `text` with at least `min_digits` digits, which line breaks and the
/// indentation after them may interrupt.
pub(crate) fn digit_runs(
    text: &[u8],
    min_digits: usize,
    digit: impl Fn(u8) -> Option<u8>,
) -> impl Iterator<Item = Span> {
    let mut position = 0;
    std::iter::from_fn(move || {
        while text.len() - position >= min_digits.max(1) {
            // A block that starts within this stride covers its last byte.
            let last = text[position + min_digits.max(1) - 1];
            if digit(last).is_none() && !last.is_ascii_whitespace() {
                position += min_digits.max(1);
                continue;
            }
            let start = position;
            // Most blocks are one line, which a plain scan measures faster.
            let mut digits = text[start..]
                .iter()
                .take_while(|&&byte| digit(byte).is_some())
                .count();
            position += digits;
            let (mut end, mut wrapping) = (position, false);
            for &byte in &text[position..] {
                position += 1;
                match byte {
                    _ if digit(byte).is_some() => {
                        (digits, end, wrapping) = (digits + 1, position, false);
                    }
                    b'\r' | b'\n' if digits > 0 => wrapping = true,
                    b' ' | b'\t' if wrapping => {}
                    _ => break,
                }
            }
            if digits >= min_digits {
                return Some(start..end);
            }
        }
        None
    })
}

/// Sorts spans and joins those that overlap or touch.
pub(crate) fn merge(spans: &mut Vec<Span>) {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
}

pub(crate) fn shift(span: Span, offset: usize) -> Span {
    span.start + offset..span.end + offset
}

fn walk_digits(
    text: &[u8],
    skip: usize,
    bits_per_digit: u32,
    digit: impl Fn(u8) -> Option<u8>,
    mut emit: impl FnMut(u8, Span),
) {
    let digits = text.iter().enumerate();
    let digits = digits.filter_map(|(position, &byte)| Some((position, digit(byte)?)));
    let (mut bits, mut bit_count, mut previous) = (0u32, 0, 0);
    for (position, value) in digits.skip(skip) {
        bits = bits << bits_per_digit | u32::from(value);
        bit_count += bits_per_digit;
        if bit_count >= 8 {
            bit_count -= 8;
            // In both encodings a byte takes its bits from exactly two digits.
            emit((bits >> bit_count) as u8, previous..position + 1);
        }
        previous = position;
    }
}
