//! Reads JSON in place. A tree would take many times the memory of its text, and
//! `serde_json::Value` loses the spelling of numbers, repeated keys and deep nesting.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use crate::Error;
use crate::decode::encoding::Encoding;

pub(crate) const MAX_NESTING: usize = 120;

/// A scalar, or the start of a container whose members the reader gives next.
pub(crate) enum Node<'j> {
    /// `true`, `false` or `null`.
    Word,
    Number(&'j str),
    Text(Cow<'j, str>),
    Array,
    Object,
    /// A whole container below the nesting limit.
    TooDeep,
}

impl<'j> Node<'j> {
    pub(crate) fn text(&self) -> Option<&Cow<'j, str>> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// A place in a valid document. A copy looks ahead.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'j> {
    pub(crate) json: &'j str,
    pub(crate) position: usize,
    pub(crate) nesting: usize,
}

impl<'j> Reader<'j> {
    pub(crate) fn new(json: &'j str) -> Result<Self, Error> {
        let json = json.strip_prefix('\u{feff}').unwrap_or(json);
        // serde_json judges the syntax, so everything below meets only valid text.
        serde_json::from_str::<IgnoredAny>(json).map_err(Error::from_json)?;
        Ok(Self {
            json,
            position: 0,
            nesting: 0,
        })
    }

    /// Moves to the next token, and gives its first byte.
    pub(crate) fn peek(&mut self) -> u8 {
        let is_filler = |byte: &&u8| byte.is_ascii_whitespace() || matches!(byte, b',' | b':');
        self.position += self.rest().iter().take_while(is_filler).count();
        self.rest().first().copied().unwrap_or(b']')
    }

    /// Where the next token starts.
    pub(crate) fn start(&mut self) -> usize {
        self.peek();
        self.position
    }

    /// The next bracket, string or other scalar, as it is spelled.
    pub(crate) fn token(&mut self) -> &'j str {
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let length = match self.peek() {
            b'"' => string_length(self.rest()),
            b'[' | b'{' => {
                self.nesting += 1;
                1
            }
            b']' | b'}' => {
                self.nesting = self.nesting.saturating_sub(1);
                self.rest().len().min(1)
            }
            _ => self.rest().iter().take_while(is_part).count(),
        };
        self.position += length;
        &self.json[self.position - length..self.position]
    }

    pub(crate) fn node(&mut self) -> Node<'j> {
        let first = self.peek();
        if matches!(first, b'[' | b'{') && self.nesting >= MAX_NESTING {
            self.skip();
            return Node::TooDeep;
        }
        let token = self.token();
        match first {
            b'"' => Node::Text(unquoted(token)),
            b'[' => Node::Array,
            b'{' => Node::Object,
            b't' | b'f' | b'n' => Node::Word,
            _ => Node::Number(token),
        }
    }

    pub(crate) fn key(&mut self) -> Cow<'j, str> {
        unquoted(self.token())
    }

    /// Whether the open container has another member. If not, this closes it.
    pub(crate) fn has_member(&mut self) -> bool {
        let is_end = matches!(self.peek(), b']' | b'}');
        if is_end {
            self.token();
        }
        !is_end
    }

    /// Moves past a whole value.
    pub(crate) fn skip(&mut self) {
        let nesting = self.nesting;
        self.token();
        self.close_down_to(nesting);
    }

    pub(crate) fn close_down_to(&mut self, nesting: usize) {
        while self.nesting > nesting {
            self.token();
        }
    }

    pub(crate) fn text(mut self) -> Option<Cow<'j, str>> {
        (self.peek() == b'"').then(|| self.key())
    }

    /// The items of the array that comes next, if one does.
    pub(crate) fn items(mut self) -> impl Iterator<Item = Self> {
        let is_array = self.token() == "[";
        std::iter::from_fn(move || (is_array && self.has_member()).then(|| self.pass()))
    }

    /// The entries of the object that comes next, if one does.
    pub(crate) fn entries(mut self) -> impl Iterator<Item = (Cow<'j, str>, Self)> {
        let is_object = self.token() == "{";
        is_object
            .then(|| self.further_entries())
            .into_iter()
            .flatten()
    }

    /// The remaining entries of the open object.
    pub(crate) fn further_entries(mut self) -> impl Iterator<Item = (Cow<'j, str>, Self)> {
        std::iter::from_fn(move || self.has_member().then(|| (self.key(), self.pass())))
    }

    /// Of repeated keys the last counts, as in JavaScript.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        let matching = self.entries().filter(|(name, _)| name == key);
        matching.last().map(|(_, value)| value)
    }

    /// A reader of the next value, which this one skips.
    fn pass(&mut self) -> Self {
        let value = *self;
        self.skip();
        value
    }

    fn rest(&self) -> &'j [u8] {
        &self.json.as_bytes()[self.position..]
    }
}

fn string_length(text: &[u8]) -> usize {
    let mut end = 1;
    while let Some(offset) = memchr::memchr2(b'"', b'\\', &text[end..]) {
        end += offset + 1;
        if text[end - 1] == b'"' {
            break;
        }
        end += 1;
    }
    end
}

fn unquoted(token: &str) -> Cow<'_, str> {
    let inside = &token[1..token.len() - 1];
    if !inside.contains('\\') {
        return Cow::Borrowed(inside);
    }
    Cow::Owned(Encoding::Backslash.decode_text(inside.as_bytes()))
}
