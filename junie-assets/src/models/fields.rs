//! Tells a literal key from a reference, and from a header that is no secret.

use junie_scrub::{KnownSecrets, Scrubber, SecretString};
use serde_json::{Map, Value, json};

use crate::error::Error;
use crate::references::{self, Piece};

pub(super) const API_KEY: &str = "apiKey";
pub(super) const HEADERS: &str = "extraHeaders";
const AUTH_SCHEMES: [&str; 5] = ["bearer", "basic", "token", "api-key", "apikey"];
const CREDENTIAL_WORDS: [&str; 7] = [
    "auth",
    "key",
    "token",
    "secret",
    "password",
    "cookie",
    "credential",
];

/// An `apiKey` or one of the `extraHeaders`, which are where Junie expands variables.
#[derive(Clone)]
pub(super) struct Field {
    pub(super) section: &'static str,
    pub(super) header: Option<String>,
    pub(super) parts: Vec<Part>,
}

#[derive(Clone)]
pub(super) enum Part {
    Text(String),
    Variable(String),
    Key(SecretString),
}

pub(super) fn fields_in(profile: &Value, section: &'static str) -> Result<Vec<Field>, Error> {
    let entries = profile.pointer(section).unwrap_or(&Value::Null);
    let headers = match &entries[HEADERS] {
        Value::Null => &Map::new(),
        Value::Object(headers) => headers,
        _ => {
            return Err(Error::ModelProfileInvalid(
                "`extraHeaders` must be a map from names to strings",
            ));
        }
    };
    let headers = headers.iter().map(|(name, value)| (Some(name), value));
    let mut fields = Vec::new();
    for (header, value) in [(None, &entries[API_KEY])].into_iter().chain(headers) {
        let text = match value {
            Value::Null => continue,
            Value::String(text) => text.clone(),
            Value::Number(_) | Value::Bool(_) => value.to_string(),
            _ => {
                return Err(Error::ModelProfileInvalid(
                    "a key or a header is not text; put it in quotes",
                ));
            }
        };
        let is_secret = header.is_none_or(|name| is_credential(name, &text));
        fields.push(Field {
            section,
            header: header.cloned(),
            parts: parts_of(text.trim(), is_secret)?,
        });
    }
    Ok(fields)
}

/// Every known value is masked wherever it shows, so `X-Title: my-project` must not become one.
fn is_credential(header: &str, value: &str) -> bool {
    let name = header.to_ascii_lowercase();
    let is_opaque = |word: &str| {
        let has = |kind: fn(&u8) -> bool| word.as_bytes().iter().any(kind);
        word.len() >= 20
            && has(u8::is_ascii_digit)
            && has(u8::is_ascii_alphabetic)
            && !word.contains("://")
    };
    let scrubbed = Scrubber::new(KnownSecrets::default()).scrub_value(&json!({ header: value }));
    CREDENTIAL_WORDS.iter().any(|word| name.contains(word))
        || !split_scheme(value).0.is_empty()
        || value.split(' ').any(is_opaque)
        || !scrubbed.is_ok_and(|scrubbed| scrubbed.report.is_empty())
}

/// `Bearer ` and the token, so that the token is known by itself.
fn split_scheme(value: &str) -> (&str, &str) {
    let scheme = value
        .split_once(' ')
        .filter(|(first, _)| AUTH_SCHEMES.contains(&first.to_ascii_lowercase().as_str()));
    let rest = scheme.map_or(value, |(_, rest)| rest.trim_start());
    value.split_at(value.len() - rest.len())
}

fn parts_of(value: &str, is_secret: bool) -> Result<Vec<Part>, Error> {
    let (scheme, value) = split_scheme(value);
    let mut parts = vec![Part::Text(scheme.to_owned())];
    let mut literal = String::new();
    // Beside a variable, a few characters are a separator or a prefix.
    let settle = |literal: String| match is_secret && literal.len() >= value.len().clamp(1, 8) {
        true => Part::Key(literal.into()),
        false => Part::Text(literal),
    };
    for piece in references::split(value) {
        match piece {
            Piece::Text(text) => literal += text,
            Piece::Reference(found) if found.is_bare && !is_whole_name(found.written, value) => {
                literal += found.written;
            }
            Piece::Reference(found) if found.is_variable() && found.default.is_none() => {
                parts.push(settle(std::mem::take(&mut literal)));
                parts.push(Part::Variable(found.name.to_owned()));
            }
            Piece::Reference(_) => {
                return Err(Error::ModelProfileInvalid(
                    "a key or a header has a reference that Junie cannot expand; write it as ${NAME}",
                ));
            }
        }
    }
    parts.push(settle(literal));
    Ok(parts)
}

/// `$NAME` alone is meant as a variable. Anywhere else, the dollar is part of a key.
fn is_whole_name(written: &str, value: &str) -> bool {
    written == value && !value.contains(char::is_lowercase)
}
