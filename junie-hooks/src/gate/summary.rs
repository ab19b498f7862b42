//! A tool call in one line, for a label or a history.

use serde_json::Value;

const MAX_CHARS: usize = 200;
/// The fields that say the most about a call, best first.
const TELLING_FIELDS: [&str; 7] = [
    "command",
    "file_path",
    "filename",
    "pattern",
    "path",
    "url",
    "query",
];

/// The string that says the most about a call.
pub(crate) fn telling_text(input: &Value) -> &str {
    let telling = TELLING_FIELDS
        .iter()
        .find_map(|field| input[field].as_str());
    telling.or_else(|| first_string(input)).unwrap_or_default()
}

/// White space and control characters become single spaces, and a long text is cut.
/// Scrub it first, since half a key would not be found.
pub(crate) fn one_line(text: &str) -> String {
    let mut letters = text
        .split(|letter: char| letter.is_whitespace() || letter.is_control())
        .filter(|word| !word.is_empty())
        .flat_map(|word| [' '].into_iter().chain(word.chars()))
        .skip(1);
    let mut line: String = letters.by_ref().take(MAX_CHARS).collect();
    line.extend(letters.next().map(|_| '…'));
    line
}

fn first_string(value: &Value) -> Option<&str> {
    match value {
        Value::String(text) => Some(text),
        Value::Array(items) => items.iter().find_map(first_string),
        Value::Object(fields) => fields.values().find_map(first_string),
        _ => None,
    }
}
