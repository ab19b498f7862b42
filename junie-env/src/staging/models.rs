//! Junie's model profiles, with their keys taken out.

use std::fmt;
use std::path::Path;

use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrub, Scrubber, SecretString};
use secrecy::ExposeSecret;
use serde_json::{Map, Value, json};

use super::passed::Passed;
use super::references::{self, Piece};
use crate::Error;
use crate::document::{read_document, read_document_as_typed};

/// The profile itself and its two roles, which have the same fields.
const SECTIONS: [&str; 3] = ["", "/primaryModel", "/fasterModel"];
const API_KEY: &str = "apiKey";
const HEADERS: &str = "extraHeaders";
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

/// How to reach a model of the user's own, such as Ollama's or a gateway's.
/// Junie selects it as `custom:<name>`.
#[derive(Clone)]
pub struct ModelProfile {
    name: String,
    /// Everything but `apiKey` and `extraHeaders`.
    settings: Value,
    fields: Vec<Field>,
}

/// An `apiKey` or one of the `extraHeaders`, which are where Junie expands variables.
#[derive(Clone)]
struct Field {
    section: &'static str,
    header: Option<String>,
    parts: Vec<Part>,
}

#[derive(Clone)]
enum Part {
    Text(String),
    Variable(String),
    Key(SecretString),
}

impl ModelProfile {
    /// Reads a profile in JSON, with or without comments, or in YAML. It is named as `file` is,
    /// without the extension; `file` is not opened.
    ///
    /// # Errors
    ///
    /// If the text does not parse, has no `baseUrl`, or has a key or header that is not text.
    pub fn parse(file: &Path, text: &str) -> Result<Self, Error> {
        let name = file.file_stem().and_then(|stem| stem.to_str());
        let name = name
            .filter(|name| *name != "-" && !name.contains(['\\', ':', '\0']))
            .ok_or_else(|| invalid("its file's name is the model's; save it as NAME.json"))?;
        let mut settings = read_document(text).map_err(Error::ModelProfileUnparsed)?;
        // A key may be all digits.
        let typed = read_document_as_typed(text).map_err(Error::ModelProfileUnparsed)?;
        let has_url = |section: &str| {
            typed
                .pointer(section)
                .is_some_and(|s| s["baseUrl"].is_string())
        };
        if !SECTIONS.into_iter().any(has_url) {
            return Err(invalid(
                "it has no `baseUrl`; give the model's `id`, its whole endpoint as `baseUrl`, and its `apiType`",
            ));
        }
        let mut fields = Vec::new();
        for section in SECTIONS {
            if let Some(Value::Object(entries)) = settings.pointer_mut(section) {
                entries.retain(|key, _| key != API_KEY && key != HEADERS);
                fields.extend(fields_in(&typed, section)?);
            }
        }
        Ok(Self {
            name: name.to_owned(),
            settings,
            fields,
        })
    }

    /// What follows `custom:` in the model's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The literal keys and their variables, for the profile at this position among a session's.
    pub(super) fn keys(&self, position: usize) -> Vec<(String, SecretString)> {
        let parts = self.fields.iter().flat_map(|field| &field.parts);
        let keys = parts.filter_map(|part| match part {
            Part::Key(key) => Some(key.clone()),
            _ => None,
        });
        key_variables(position).zip(keys).collect()
    }

    /// The file's content, with a reference in the place of each key.
    pub(super) fn to_file(
        &self,
        position: usize,
        passed: &Passed,
        secrets: &KnownSecrets,
    ) -> Result<(Value, Vec<Problem>), Error> {
        let (mut content, mut warnings) = self.scrubbed_settings(position, secrets)?;
        let mut key_variables = key_variables(position);
        for field in &self.fields {
            let mut text = String::new();
            for part in &field.parts {
                match part {
                    Part::Text(literal) => text += &secrets.scrub(literal),
                    Part::Key(_) => text.extend(key_variables.next().as_deref().map(reference)),
                    Part::Variable(name) => {
                        text += &reference(name);
                        warnings.extend(self.unless_passed(name, passed));
                    }
                }
            }
            if let Some(section @ Value::Object(_)) = content.pointer_mut(field.section) {
                match &field.header {
                    Some(header) => section[HEADERS][&*secrets.scrub(header)] = text.into(),
                    None => section[API_KEY] = text.into(),
                }
            }
        }
        warnings.dedup();
        Ok((content, warnings))
    }

    /// Junie expands no variable in the other fields, so a key there cannot be moved.
    fn scrubbed_settings(
        &self,
        position: usize,
        secrets: &KnownSecrets,
    ) -> Result<(Value, Vec<Problem>), Error> {
        let own_keys = self.keys(position).into_iter().map(|(_, key)| key);
        let own_keys = own_keys.filter(|key| !junie_scrub::is_weak_secret(key.expose_secret()));
        let scrubbed = Scrubber::new(secrets.union(&KnownSecrets::new(own_keys)))
            .scrub_value(&self.settings)
            .map_err(|_| invalid("it is too complex to check for secrets; simplify it"))?;
        let warning = scrubbed.report.iter().next().map(|removal| {
            let message = format!(
                "the model profile `{}` lost what looks like a credential at {}; give keys in `apiKey` or `extraHeaders`",
                self.name, removal.pointer
            );
            Problem::warning("junie_config_secret_removed", message)
        });
        Ok((scrubbed.output, warning.into_iter().collect()))
    }

    fn unless_passed(&self, variable: &str, passed: &Passed) -> Option<Problem> {
        (!passed.reaches_junie(variable)).then(|| {
            let message = format!(
                "the model profile `{}` refers to {variable}, which Junie does not get; {}",
                self.name,
                passed.advice(variable)
            );
            Problem::warning("junie_variable_not_passed", message)
        })
    }
}

impl fmt::Debug for ModelProfile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ModelProfile({})", self.name)
    }
}

fn invalid(reason: &'static str) -> Error {
    Error::ModelProfileInvalid(reason)
}

fn key_variables(position: usize) -> impl Iterator<Item = String> {
    (1..).map(move |count: usize| format!("JUNIE_PROFILE_{position}_{count}_API_KEY"))
}

fn reference(variable: &str) -> String {
    format!("${{{variable}}}")
}

fn fields_in(profile: &Value, section: &'static str) -> Result<Vec<Field>, Error> {
    let entries = profile.pointer(section).unwrap_or(&Value::Null);
    let headers = match &entries[HEADERS] {
        Value::Null => &Map::new(),
        Value::Object(headers) => headers,
        _ => return Err(invalid("`extraHeaders` must be names with strings")),
    };
    let headers = headers.iter().map(|(name, value)| (Some(name), value));
    let mut fields = Vec::new();
    for (header, value) in [(None, &entries[API_KEY])].into_iter().chain(headers) {
        let text = match value {
            Value::Null => continue,
            Value::String(text) => text.clone(),
            Value::Number(_) | Value::Bool(_) => value.to_string(),
            _ => return Err(invalid("a key or a header is not text; put it in quotes")),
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
                return Err(invalid(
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
