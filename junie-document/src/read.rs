//! Decides which language a text is in.

use serde_json::Value;

use crate::error::{DocumentError, Fault};
use crate::numbers::Numbers;
use crate::{json, yaml};

/// The most text that is read as one document: 4 MiB.
pub const MAX_DOCUMENT_BYTES: usize = 4_194_304;

/// Reads JSON, JSON with comments and trailing commas, or YAML.
///
/// A byte order mark and CRLF change nothing. What is commented out is gone, and a text with
/// nothing else is `null`. In YAML, `yes` and `no` are words.
///
/// # Errors
///
/// If the text is in none of these languages, repeats a key, is over [`MAX_DOCUMENT_BYTES`], or
/// nests deeper than 64 levels. YAML may have 250,000 values, with its aliases expanded.
pub fn read_document(text: &str) -> Result<Value, DocumentError> {
    read(text, Numbers::Parsed)
}

/// Like [`read_document`], but a number whose spelling would change, such as `1.20` or `0042`,
/// becomes the string that was typed. So does YAML's `True`.
///
/// # Errors
///
/// As [`read_document`].
pub fn read_document_as_typed(text: &str) -> Result<Value, DocumentError> {
    read(text, Numbers::AsTyped)
}

fn read(text: &str, numbers: Numbers) -> Result<Value, DocumentError> {
    if text.len() > MAX_DOCUMENT_BYTES {
        return Err(DocumentError::new(Fault::TooLarge, None));
    }
    // The JSON parser allows a line end inside a string, and would keep its CR.
    let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if text.trim_start().starts_with("```") {
        return Err(DocumentError::new(Fault::Fenced, None));
    }
    match read_json_or_yaml(text, numbers) {
        // To YAML, some TOML is one long word.
        Err(_) | Ok(Value::String(_)) if is_toml(text) => {
            Err(DocumentError::new(Fault::Toml, None))
        }
        read => read,
    }
}

fn is_toml(text: &str) -> bool {
    text.contains('=')
        && text
            .parse::<toml::Table>()
            .is_ok_and(|table| !table.is_empty())
}

fn read_json_or_yaml(text: &str, numbers: Numbers) -> Result<Value, DocumentError> {
    let begins_as_json = ["{", "[", "//", "/*"]
        .iter()
        .any(|opening| text.trim_start().starts_with(opening));
    if !begins_as_json {
        return yaml::read(text, numbers);
    }
    match json::read(text, numbers) {
        // `{effort: high}` is YAML. If it is neither, quoted keys tell what was meant.
        Err(as_json) if as_json.fault() == Fault::Json => {
            let has_quoted_keys = text.contains("\":");
            yaml::read(text, numbers).map_err(|as_yaml| match has_quoted_keys {
                true => as_json,
                false => as_yaml,
            })
        }
        settled => settled,
    }
}
