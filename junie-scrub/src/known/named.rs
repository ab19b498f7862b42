//! Finds a value only where it follows its variable's name.
//!
//! The name and the value are joined by quotes and spaces, which end the runs of the general
//! search. So this one reads on from each name, through whatever escapes it meets.

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use zeroize::Zeroizing;

use crate::MARKER;
use crate::decode::encoding::Span;
use crate::decode::{escapes, terminal};

/// The most characters between a name and its value: a pair's punctuation and indentation.
const MAX_GAP: usize = 128;
/// The most escape codes in a row.
const MAX_CODES: usize = 8;
/// No escape is longer, however often it was escaped again.
const MAX_ESCAPE: usize = 96;

#[derive(Clone)]
pub(crate) struct NamedValue {
    pub(crate) name: String,
    pub(crate) value: SecretString,
    /// The value as a [`Reader`] gives it.
    characters: Zeroizing<Vec<char>>,
}

/// What a search has settled.
pub(crate) struct Findings {
    /// Sorted and disjoint.
    pub(crate) spans: Vec<Span>,
    /// From here on, more input could change the result.
    pub(crate) settled: usize,
}

/// Searches `text`, which is the end of the input if `is_last`.
pub(crate) fn find(values: &[NamedValue], text: &[u8], is_last: bool) -> Findings {
    let mut is_initial = [false; 256];
    for initial in values.iter().filter_map(|value| value.name.bytes().next()) {
        is_initial[usize::from(initial)] = true;
    }
    let (mut spans, mut position) = (Vec::new(), 0);
    while let Some(offset) = text[position..]
        .iter()
        .position(|&byte| is_initial[usize::from(byte)])
    {
        let start = position + offset;
        let mut reader = Reader::new(text, start);
        let found = values
            .iter()
            .filter_map(|value| reader.looking_ahead(|reader| value.read(reader)))
            .max_by_key(|span| span.end);
        if reader.ran_out && !is_last {
            return Findings {
                spans,
                settled: start,
            };
        }
        position = found.as_ref().map_or(start + 1, |span| span.end);
        spans.extend(found);
    }
    Findings {
        spans,
        settled: text.len(),
    }
}

/// In parsed JSON a name and its value are two strings. Marks those among the members of `node`.
pub(crate) fn mark_members(values: &[NamedValue], node: &mut Value) {
    let mark = |name: &str, member: &mut Value| {
        let text = member.as_str().map(str::trim);
        let is_pair = |known: &NamedValue| {
            name.ends_with(&known.name) && text == Some(known.value.expose_secret())
        };
        if values.iter().any(is_pair) {
            *member = MARKER.into();
        }
    };
    match node {
        Value::Array(items) => {
            if let [Value::String(name), member] = items.as_mut_slice() {
                mark(name, member);
            }
        }
        Value::Object(entries) => {
            let label = ["name", "key", "Name", "Key"]
                .iter()
                .find_map(|key| Some(entries.get(*key)?.as_str()?.to_owned()));
            for (key, member) in entries {
                let label = label.as_ref().filter(|_| key.eq_ignore_ascii_case("value"));
                mark(label.unwrap_or(key), member);
            }
        }
        _ => {}
    }
}

impl NamedValue {
    /// `None` for a value that is blank, or that looks as a removed one does.
    pub(crate) fn new(name: &str, value: &str) -> Option<Self> {
        let value = value.trim();
        let mut characters = Zeroizing::new(Vec::with_capacity(value.len()));
        characters.extend(Reader::new(value.as_bytes(), 0));
        let is_masked = characters.iter().all(|&character| character == '*');
        (!name.is_empty() && !is_masked && !MARKER.starts_with(value)).then(|| Self {
            name: name.to_owned(),
            value: value.into(),
            characters,
        })
    }

    /// Where the value is, if `reader` stands at the name.
    fn read(&self, reader: &mut Reader<'_>) -> Option<Span> {
        reader.expect(self.name.bytes().map(char::from))?;
        let (mut is_joined, mut blanks) = (false, 0);
        for _ in 0..MAX_GAP {
            if is_joined && let Some(span) = reader.looking_ahead(|ahead| self.read_value(ahead)) {
                return Some(span);
            }
            match reader.next()? {
                '=' | ':' | ',' | '>' | '"' | '\'' | '\t' => is_joined = true,
                // One space is prose, and more are the columns of a table.
                ' ' => (is_joined, blanks) = (is_joined || blanks > 0, blanks + 1),
                ']' | '`' | '\r' | '\n' => {}
                'v' | 'V' => reader.expect("alue".chars())?,
                _ => return None,
            }
        }
        None
    }

    fn read_value(&self, reader: &mut Reader<'_>) -> Option<Span> {
        reader.skip_codes();
        let start = reader.position;
        reader.expect(self.characters.iter().copied())?;
        let span = start..reader.position;
        let goes_on = |next: char| next.is_ascii_alphanumeric() || matches!(next, '-' | '_');
        (!reader.next().is_some_and(goes_on)).then_some(span)
    }
}

/// The bytes of some text, with escapes undone and escape codes left out.
struct Reader<'t> {
    text: &'t [u8],
    position: usize,
    /// Whether more text could have changed what was read.
    ran_out: bool,
    /// The last bytes of a character that one escape stood for, in reverse.
    pending: Vec<u8>,
}

impl<'t> Reader<'t> {
    fn new(text: &'t [u8], position: usize) -> Self {
        Self {
            text,
            position,
            ran_out: false,
            pending: Vec::new(),
        }
    }

    fn looking_ahead<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut ahead = Self::new(self.text, self.position);
        let result = read(&mut ahead);
        self.ran_out |= ahead.ran_out;
        result
    }

    fn expect(&mut self, mut characters: impl Iterator<Item = char>) -> Option<()> {
        characters
            .all(|character| self.next() == Some(character))
            .then_some(())
    }

    /// The text ahead, as far as one escape can reach.
    fn window(&mut self) -> &'t [u8] {
        let rest = &self.text[self.position..];
        let may_be_cut = matches!(rest, [] | [b'\x1b' | b'\\' | b'%' | b'&', ..]);
        // No escape holds a line break, so a whole line is never held back.
        self.ran_out |= may_be_cut && rest.len() < MAX_ESCAPE && !rest.contains(&b'\n');
        &rest[..rest.len().min(MAX_ESCAPE)]
    }

    fn skip_codes(&mut self) {
        for _ in 0..MAX_CODES {
            let window = self.window();
            let escape = escapes::first_unescaped(window).filter(|(bytes, _)| bytes[0] == 0x1b);
            match escape.and_then(|(_, at)| Some(at + terminal::body_length(&window[at..])?)) {
                Some(length) => self.position += length,
                None => return,
            }
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        if let Some(byte) = self.pending.pop() {
            return Some(byte.into());
        }
        self.skip_codes();
        let ([first, rest @ ..], length) = escapes::first_unescaped(self.window())?;
        self.position += length;
        self.pending
            .extend(rest.into_iter().rev().filter(|&byte| byte != 0));
        Some(first.into())
    }
}
