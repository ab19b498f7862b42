//! Where a name or a value ends, in text of any syntax.

use memchr::memmem;

use crate::decode::encoding::Span;

pub(crate) const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)
}

/// The inside of the quoted string at `start`.
pub(crate) fn quoted(text: &str, start: usize) -> Option<Span> {
    let quote = text[start..]
        .chars()
        .next()
        .filter(|c| QUOTES.contains(c))?;
    let inside = &text[start + 1..];
    let mut is_escaped = false;
    let end = inside.find(|character| {
        let ends = character == '\n' || (character == quote && !is_escaped);
        is_escaped = character == '\\' && !is_escaped;
        ends
    });
    Some(start + 1..start + 1 + end.unwrap_or(inside.len()))
}

pub(crate) fn bare_word(text: &str) -> &str {
    // `$(cat file)`, `${{ secrets.X }}` and `<your key>` are references with spaces in them.
    for (open, close) in [
        ("$(", ")"),
        ("${{", "}}"),
        ("{{", "}}"),
        ("${", "}"),
        ("<", ">"),
    ] {
        let end = text
            .strip_prefix(open)
            .and_then(|_| memmem::find(&text.as_bytes()[..text.len().min(256)], close.as_bytes()));
        if let Some(end) = end {
            return &text[..end + close.len()];
        }
    }
    let ends_word = |c: char| c.is_whitespace() || QUOTES.contains(&c) || "&;<".contains(c);
    let word = &text[..text.find(ends_word).unwrap_or(text.len())];
    word.trim_end_matches([',', '}', '\\'])
}
