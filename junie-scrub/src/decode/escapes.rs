//! What one escape stands for, in each syntax.

use std::ops::Range;

use crate::decode::terminal;

pub(crate) enum Unescaped {
    Byte(u8),
    Char(char),
    Nothing,
}

/// What an escape at the start of some text stands for, and how long it is.
type Escape = Option<(Unescaped, usize)>;

pub(crate) fn walk_escapes(
    text: &[u8],
    escape: impl Fn(&[u8]) -> Escape,
    mut emit: impl FnMut(u8, Range<usize>),
) {
    let mut position = 0;
    while let Some(&byte) = text.get(position) {
        let (unescaped, length) = escape(&text[position..]).unwrap_or((Unescaped::Byte(byte), 1));
        let source = position..position + length;
        match unescaped {
            Unescaped::Nothing => {}
            Unescaped::Byte(byte) => emit(byte, source),
            Unescaped::Char(character) => {
                for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                    emit(byte, source.clone());
                }
            }
        }
        position += length;
    }
}

/// The first character of `text` in UTF-8, padded with zeros, and how many bytes spell it.
/// An escape may have any number of backslashes, as in JSON within JSON.
pub(crate) fn first_unescaped(text: &[u8]) -> Option<([u8; 4], usize)> {
    let first = *text.first()?;
    let escape = match first {
        b'%' => percent_escape(text),
        b'&' => xml_escape(text),
        b'\\' => {
            let extra = text.iter().take_while(|&&byte| byte == b'\\').count() - 1;
            let (unescaped, length) =
                backslash_escape(&text[extra..]).unwrap_or((Unescaped::Byte(first), 1));
            Some((unescaped, extra + length))
        }
        _ => None,
    };
    let (unescaped, length) = escape.unwrap_or((Unescaped::Byte(first), 1));
    let mut bytes = [0; 4];
    match unescaped {
        Unescaped::Byte(byte) => bytes[0] = byte,
        Unescaped::Char(character) => _ = character.encode_utf8(&mut bytes),
        Unescaped::Nothing => {}
    }
    Some((bytes, length))
}

pub(crate) fn terminal_code(text: &[u8]) -> Escape {
    Some((Unescaped::Nothing, terminal::code_length(text)?))
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    digits.iter().try_fold(0u32, |total, &byte| {
        let digit = char::from(byte).to_digit(radix)?;
        total.checked_mul(radix)?.checked_add(digit)
    })
}

pub(crate) fn percent_escape(text: &[u8]) -> Escape {
    let digits = text.strip_prefix(b"%")?.get(..2)?;
    Some((Unescaped::Byte(number(digits, 16)? as u8), 3))
}

pub(crate) fn form_escape(text: &[u8]) -> Escape {
    match text {
        [b'+', ..] => Some((Unescaped::Byte(b' '), 1)),
        _ => percent_escape(text),
    }
}

pub(crate) fn backslash_escape(text: &[u8]) -> Escape {
    let byte = match text.strip_prefix(b"\\")?.first()? {
        b'u' => return unicode_escape(text),
        b'x' => return Some((Unescaped::Byte(number(text.get(2..4)?, 16)? as u8), 4)),
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'b' => 0x08,
        b'f' => 0x0C,
        other if other.is_ascii_punctuation() => *other,
        _ => return None,
    };
    Some((Unescaped::Byte(byte), 2))
}

fn unicode_escape(text: &[u8]) -> Escape {
    let unit = |at: usize| Some(number(text.get(at..at + 6)?.strip_prefix(b"\\u")?, 16)? as u16);
    let units = [Some(unit(0)?), unit(6)].into_iter().flatten();
    let character = char::decode_utf16(units).next()?;
    let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
    Some((Unescaped::Char(character), 6 * character.len_utf16()))
}

pub(crate) fn xml_escape(text: &[u8]) -> Escape {
    const LONGEST_NAME: usize = "#x0010FFFF;".len();
    let rest = text.strip_prefix(b"&")?;
    let name = &rest[..rest.iter().take(LONGEST_NAME).position(|&b| b == b';')?];
    let character = match name {
        b"amp" => '&',
        b"lt" => '<',
        b"gt" => '>',
        b"quot" => '"',
        b"apos" => '\'',
        [b'#', b'x' | b'X', digits @ ..] => char::from_u32(number(digits, 16)?)?,
        [b'#', digits @ ..] => char::from_u32(number(digits, 10)?)?,
        _ => return None,
    };
    Some((Unescaped::Char(character), name.len() + 2))
}
