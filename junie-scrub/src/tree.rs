//! JSON as a tree that keeps what `serde_json::Value` loses: the spelling of numbers, repeated
//! keys, and documents nested past its limit.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use crate::Error;
use crate::encoding::Encoding;

const MAX_NESTING: usize = 120;

pub(crate) enum Node<'a> {
    /// `true`, `false` or `null`.
    Word(&'a str),
    Number(&'a str),
    Text(Cow<'a, str>),
    Array(Vec<Node<'a>>),
    Object(Vec<(Cow<'a, str>, Node<'a>)>),
    /// A container below the nesting limit.
    TooDeep,
}

impl<'a> Node<'a> {
    pub(crate) fn parse(json: &'a str) -> Result<Self, Error> {
        let json = json.strip_prefix('\u{feff}').unwrap_or(json);
        // serde_json judges the syntax, so the reader below meets only valid text.
        serde_json::from_str::<IgnoredAny>(json).map_err(Error::from_json)?;
        Ok(Reader { rest: json }.value(0))
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object(entries) = self else {
            return None;
        };
        entries
            .iter()
            .rfind(|(name, _)| name == key)
            .map(|(_, node)| node)
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Writes the tree on one line, or indented if `original` had several.
    pub(crate) fn write_like(&self, original: &str) -> String {
        let mut output = Vec::with_capacity(original.len());
        self.write(original.trim().contains('\n').then_some(0), &mut output);
        output.extend(&original.as_bytes()[original.trim_end().len()..]);
        String::from_utf8_lossy(&output).into_owned()
    }

    fn write(&self, indent: Option<usize>, output: &mut Vec<u8>) {
        match self {
            Self::Word(spelling) | Self::Number(spelling) => output.extend(spelling.as_bytes()),
            Self::Text(text) => write_string(text, output),
            Self::TooDeep => write_string(crate::MARKER, output),
            Self::Array(items) => {
                write_members(
                    *b"[]",
                    items.iter().map(|item| (None, item)),
                    indent,
                    output,
                );
            }
            Self::Object(entries) => {
                let members = entries.iter().map(|(key, item)| (Some(key.as_ref()), item));
                write_members(*b"{}", members, indent, output);
            }
        }
    }
}

fn write_string(text: &str, output: &mut Vec<u8>) {
    // Writing a string to memory cannot fail.
    let _ = serde_json::to_writer(output, text);
}

fn write_members<'n>(
    [open, close]: [u8; 2],
    members: impl ExactSizeIterator<Item = (Option<&'n str>, &'n Node<'n>)>,
    indent: Option<usize>,
    output: &mut Vec<u8>,
) {
    let new_line = |level: Option<usize>, output: &mut Vec<u8>| {
        if let Some(level) = level {
            output.push(b'\n');
            output.extend(std::iter::repeat_n(b' ', 2 * level));
        }
    };
    let inner = indent.map(|level| level + 1);
    let has_members = members.len() > 0;
    output.push(open);
    for (index, (key, node)) in members.enumerate() {
        if index > 0 {
            output.push(b',');
        }
        new_line(inner, output);
        if let Some(key) = key {
            write_string(key, output);
            output.push(b':');
            output.extend(indent.map(|_| b' '));
        }
        node.write(inner, output);
    }
    new_line(indent.filter(|_| has_members), output);
    output.push(close);
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn value(&mut self, nesting: usize) -> Node<'a> {
        match self.peek() {
            b'"' => Node::Text(self.string()),
            b'[' | b'{' if nesting == MAX_NESTING => self.skip_container(),
            b'[' => Node::Array(self.members(|reader| reader.value(nesting + 1))),
            b'{' => {
                Node::Object(self.members(|reader| (reader.string(), reader.value(nesting + 1))))
            }
            b't' | b'f' | b'n' => Node::Word(self.scalar()),
            _ => Node::Number(self.scalar()),
        }
    }

    /// Moves to the next value or bracket.
    fn peek(&mut self) -> u8 {
        let is_filler = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b',' | b':');
        self.take(self.rest.bytes().take_while(is_filler).count());
        self.rest.bytes().next().unwrap_or(b']')
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn members<T>(&mut self, mut member: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut members = Vec::new();
        self.take(1);
        while !matches!(self.peek(), b']' | b'}') {
            members.push(member(self));
        }
        self.take(1);
        members
    }

    fn scalar(&mut self) -> &'a str {
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        self.take(self.rest.bytes().take_while(is_part).count())
    }

    fn string(&mut self) -> Cow<'a, str> {
        self.take(1);
        let bytes = self.rest.as_bytes();
        let (mut end, mut has_escapes) = (0, false);
        while let Some(offset) = memchr::memchr2(b'"', b'\\', &bytes[end..]) {
            end += offset;
            if bytes[end] == b'"' {
                break;
            }
            has_escapes = true;
            end += 2;
        }
        let inside = self.take(end);
        self.take(1);
        if !has_escapes {
            return Cow::Borrowed(inside);
        }
        let decoded = Encoding::Backslash.decode(inside.as_bytes());
        Cow::Owned(String::from_utf8_lossy(&decoded).into_owned())
    }

    fn skip_container(&mut self) -> Node<'a> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter::<IgnoredAny>();
        values.next();
        self.take(values.byte_offset().max(1));
        Node::TooDeep
    }
}
