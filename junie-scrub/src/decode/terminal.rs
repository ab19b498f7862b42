//! The escape codes with which `grep --color` and its like split a word.

/// The most bytes that a code has between its `[` and its last letter.
const MAX_PARAMETERS: usize = 40;
/// How the escape character is written in a shell, and raw.
const INTRODUCERS: [&[u8]; 3] = [b"\x1b", b"\\e", b"\\033"];
/// How it ends under the other encodings: `\u001b`, `\x1b`, `%1B`, `&#x1b;` and `&#27;`.
const ENCODED_ENDINGS: [&[u8]; 3] = [b"1b", b"1b;", b"#27;"];

/// The length of the code at the start of `text`.
pub(crate) fn code_length(text: &[u8]) -> Option<usize> {
    let introducer = INTRODUCERS.iter().find(|start| text.starts_with(start))?;
    Some(introducer.len() + body_length(&text[introducer.len()..])?)
}

pub(crate) fn has_code(text: &[u8]) -> bool {
    memchr::memchr2_iter(b'\x1b', b'\\', text).any(|at| code_length(&text[at..]).is_some())
}

/// The length of what follows the escape character: `[01;31m`, or the `(B` of `tput sgr0`.
pub(crate) fn body_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'(', b'B', ..] => Some(2),
        [b'[', rest @ ..] => {
            let count = count_parameters(rest.iter());
            rest.get(count)?.is_ascii_alphabetic().then_some(count + 2)
        }
        _ => None,
    }
}

/// The bytes of a code that belong to no other encoding.
pub(crate) fn is_punctuation(byte: u8) -> bool {
    matches!(byte, b'[' | b'(' | b':' | b'?')
}

/// Whether the punctuation `byte` continues a code that `before` ends with the start of.
pub(crate) fn continues_code(before: &[u8], byte: u8) -> bool {
    if matches!(byte, b'[' | b'(') {
        return ends_with_escape(before);
    }
    let start = before.len() - count_parameters(before.iter().rev());
    before[..start]
        .strip_suffix(b"[")
        .is_some_and(ends_with_escape)
}

fn count_parameters<'t>(bytes: impl Iterator<Item = &'t u8>) -> usize {
    let is_parameter = |byte: &&u8| matches!(byte, b'0'..=b';' | b'?');
    bytes.take(MAX_PARAMETERS).take_while(is_parameter).count()
}

fn ends_with_escape(text: &[u8]) -> bool {
    INTRODUCERS.iter().chain(&ENCODED_ENDINGS).any(|ending| {
        let start = text.len().checked_sub(ending.len());
        start.is_some_and(|start| text[start..].eq_ignore_ascii_case(ending))
    })
}
