//! Finds what may be JSON in a report that is mostly prose.

use serde_json::{Deserializer, Value};

/// How often the report's length may be spent on reading text a second time.
const REREADS: usize = 8;

/// Where JSON stands. Later ones are likelier to be the answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// In a sentence, and as prose has it by chance: `[]`, `{}` or the footnote `[1]`.
    Incidental,
    InSentence,
    OnOwnLines,
    Fenced,
}

pub(super) struct Candidate {
    /// An error if it is surely meant as JSON, but does not parse.
    pub(super) json: Result<Value, serde_json::Error>,
    pub(super) place: Place,
    length: usize,
}

impl Candidate {
    pub(super) fn rank(&self) -> (Place, usize) {
        let is_in_sentence = self.place <= Place::InSentence;
        (self.place, if is_in_sentence { self.length } else { 0 })
    }
}

/// Candidates of one place come in the report's order.
pub(super) fn for_each_candidate(report: &str, mut take: impl FnMut(Candidate)) {
    let report = report.trim_start_matches('\u{feff}').trim();
    // Only here and in a fence can a bare string or number be told from prose.
    let first_line = report.lines().next().unwrap_or_default();
    if let Ok(json) = serde_json::from_str(first_line) {
        take(Candidate {
            json: Ok(json),
            place: Place::OnOwnLines,
            length: first_line.len(),
        });
    }
    for_each_fenced(report, &mut take);
    for_each_bracketed(report, &mut take);
}

/// Blocks that are marked `json`, or not marked at all.
fn for_each_fenced(report: &str, take: &mut impl FnMut(Candidate)) {
    let (mut open, mut offset) = (None::<(&str, usize)>, 0);
    for line in report.split_inclusive('\n') {
        let start = offset;
        offset += line.len();
        let trimmed = line.trim();
        if !trimmed.starts_with("```") && !trimmed.starts_with("~~~") {
            continue;
        }
        let Some((language, body_start)) = open.take() else {
            // A line such as ```code``` opens no block.
            let language = trimmed.trim_start_matches(['`', '~']).trim();
            open = (!language.contains('`')).then_some((language, offset));
            continue;
        };
        let body = &report[body_start..start];
        let json = serde_json::from_str(body);
        if language.eq_ignore_ascii_case("json") || language.is_empty() && json.is_ok() {
            take(Candidate {
                json,
                place: Place::Fenced,
                length: body.len(),
            });
        }
    }
}

/// Objects and arrays anywhere. What lies inside one is not a candidate of its own.
fn for_each_bracketed(report: &str, take: &mut impl FnMut(Candidate)) {
    let mut budget = REREADS * report.len();
    let mut position = 0;
    while let Some(found) = report.as_bytes()[position..]
        .iter()
        .position(|byte| b"{[".contains(byte))
    {
        let start = position + found;
        let (before, rest) = report.split_at(start);
        let mut values = Deserializer::from_str(rest).into_iter::<Value>();
        let length = match values.next() {
            Some(Ok(json)) => {
                let (text, after) = rest.split_at(values.byte_offset());
                if let Some(place) = place_of(before, text, after) {
                    take(Candidate {
                        json: Ok(json),
                        place,
                        length: text.len(),
                    });
                }
                text.len()
            }
            Some(Err(error)) => {
                let length = offset_of(&error, rest);
                if starts_like_json(rest) {
                    take(Candidate {
                        json: Err(error),
                        place: Place::InSentence,
                        length,
                    });
                }
                skip_broken(rest, length, &mut budget)
            }
            None => 1,
        };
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
        return Some(Place::OnOwnLines);
    }
    let inside = text[1..text.len() - 1].trim();
    if !inside.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(Place::InSentence);
    }
    let is_index = before.ends_with(|letter: char| letter.is_alphanumeric());
    (!is_index && text != "[ ]" && !after.starts_with('(')).then_some(Place::Incidental)
}

fn starts_like_json(text: &str) -> bool {
    starts_like_object(text.strip_prefix('[').unwrap_or(text).trim_start())
}

fn starts_like_object(text: &str) -> bool {
    text.strip_prefix('{')
        .is_some_and(|inside| inside.trim_start().starts_with('"'))
}

/// How far to go on after a bracket whose JSON ended in an error, `parsed` bytes later.
fn skip_broken(text: &str, parsed: usize, budget: &mut usize) -> usize {
    if starts_like_object(text) {
        // A part of a broken object must not pass for the answer.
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

/// The length of the object that `text` starts with, if its braces close.
fn closing_of(text: &[u8]) -> Option<usize> {
    let (mut depth, mut is_in_string) = (0_usize, false);
    let mut bytes = text.iter().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b'{' if !is_in_string => depth += 1,
            b'}' if !is_in_string && depth == 1 => return Some(offset + 1),
            b'}' if !is_in_string => depth -= 1,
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
