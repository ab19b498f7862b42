//! Finds what may be JSON in a report that is mostly prose.

use serde_json::{Deserializer, Value};

use super::sections::{Section, for_each_section};

/// How often the report's length may be spent on reading text a second time.
const REREADS: usize = 8;

/// Where JSON stands. The later the variant, the less it looks like a quotation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// Inside a block of other text, such as source code or a log.
    InCode,
    InSentence,
    /// It is all that a fenced block holds.
    Fenced,
    /// On lines of its own, with no fence.
    Bare,
}

/// Text that is JSON, or is surely meant as JSON.
pub(super) struct Candidate<'r> {
    pub(super) text: &'r str,
    pub(super) place: Place,
}

/// In the report's order.
pub(super) fn candidates(report: &str) -> Vec<Candidate<'_>> {
    let mut found = Vec::new();
    for_each_section(report, |section| match section {
        Section::Prose(text) => {
            // Only at the report's edges and in a fence can a string or number be told from prose.
            let is_first = text.as_ptr() == report.as_ptr();
            let is_last =
                text.as_bytes().as_ptr_range().end == report.as_bytes().as_ptr_range().end;
            found.extend(text.lines().next().filter(|_| is_first).and_then(scalar));
            add_bracketed(text, Place::Bare, &mut found);
            found.extend(text.lines().last().filter(|_| is_last).and_then(scalar));
        }
        Section::Fenced { language, body } if is_json_block(language, body.trim()) => {
            found.push(Candidate {
                text: body.trim(),
                place: Place::Fenced,
            });
        }
        Section::Fenced { body, .. } => add_bracketed(body, Place::InCode, &mut found),
    });
    found
}

fn scalar(line: &str) -> Option<Candidate<'_>> {
    let text = line.trim();
    (!text.starts_with(['{', '[']) && is_json(text)).then_some(Candidate {
        text,
        place: Place::Bare,
    })
}

fn is_json_block(language: &str, body: &str) -> bool {
    let may_be_any_value = language.is_empty() || body.starts_with(['{', '[']);
    language.to_ascii_lowercase().starts_with("json")
        || starts_like_json(body)
        || may_be_any_value && is_json(body)
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<Value>(text).is_ok()
}

/// Objects and arrays, whose place is `highest` at most. What lies inside one is no candidate.
fn add_bracketed<'r>(text: &'r str, highest: Place, found: &mut Vec<Candidate<'r>>) {
    let mut budget = REREADS * text.len();
    let mut position = 0;
    while let Some(distance) = text[position..].find(['{', '[']) {
        let start = position + distance;
        let (before, rest) = text.split_at(start);
        let mut values = Deserializer::from_str(rest).into_iter::<Value>();
        let (length, is_meant_as_json) = match values.next() {
            Some(Err(error)) => {
                let skipped = skip_broken(rest, offset_of(&error, rest), &mut budget);
                let is_meant_as_json = highest > Place::InCode && starts_like_json(rest);
                (rest.ceil_char_boundary(skipped), is_meant_as_json)
            }
            _ => (values.byte_offset(), true),
        };
        let (json, after) = rest.split_at(length);
        if is_meant_as_json && let Some(place) = place_of(before, json, after) {
            let place = place.min(highest);
            found.push(Candidate { text: json, place });
        }
        position = start + length;
    }
}

/// `None` for a checkbox, an index such as `rows[0]`, and a link's text.
fn place_of(before: &str, text: &str, after: &str) -> Option<Place> {
    let is_blank = |letter: &char| matches!(letter, ' ' | '\t' | '\r');
    let is_edge = |letter: Option<char>| letter.is_none_or(|letter| letter == '\n');
    if is_edge(before.chars().rfind(|letter| !is_blank(letter)))
        && is_edge(after.chars().find(|letter| !is_blank(letter)))
    {
        return Some(Place::Bare);
    }
    let is_index = before.ends_with(|letter: char| letter.is_alphanumeric());
    let is_markup = text == "[ ]" || is_index || after.starts_with('(');
    let is_short_list = text == "[ ]" || text == "[]" || is_footnote(text);
    (!(is_short_list && is_markup)).then_some(Place::InSentence)
}

/// Such as `[1]`.
pub(super) fn is_footnote(text: &str) -> bool {
    let inside = text.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    inside.is_some_and(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit()))
}

/// An object, or a list of objects.
pub(super) fn starts_like_json(text: &str) -> bool {
    starts_like_object(text.strip_prefix('[').unwrap_or(text).trim_start())
}

/// Also as Python and JavaScript write one, since such an answer is wrong but still the answer.
fn starts_like_object(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('{').map(str::trim_start) else {
        return false;
    };
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let has_plain_key = inside.starts_with(|first: char| first.is_ascii_alphabetic())
        && inside.trim_start_matches(is_name).starts_with(": ");
    inside.starts_with(['"', '\'', '“']) || inside.starts_with("//") || has_plain_key
}

/// How far to go on after a bracket whose JSON ended in an error, `parsed` bytes later.
fn skip_broken(text: &str, parsed: usize, budget: &mut usize) -> usize {
    if starts_like_json(text) {
        // A part of a broken value must not pass for the answer.
        let searched = &text.as_bytes()[..text.len().min(*budget)];
        let closed = closing_of(searched);
        *budget -= closed.unwrap_or(searched.len());
        return closed.unwrap_or(0).max(parsed);
    }
    // The bracket may be prose, with the answer right behind it.
    match budget.checked_sub(parsed) {
        Some(left) => {
            *budget = left;
            1
        }
        None => parsed,
    }
}

/// The length of the object or list that `text` starts with, if its brackets close.
fn closing_of(text: &[u8]) -> Option<usize> {
    let (mut depth, mut is_in_string) = (0_usize, false);
    let mut bytes = text.iter().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b'{' | b'[' if !is_in_string => depth += 1,
            b'}' | b']' if !is_in_string && depth == 1 => return Some(offset + 1),
            b'}' | b']' if !is_in_string => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The offset of the byte that the parser stopped at, and 1 at least.
fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let lines_before = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column();
    offset.saturating_sub(1).clamp(1, text.len())
}
