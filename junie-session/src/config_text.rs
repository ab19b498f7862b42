//! Reads a config as people write it, and says what is wrong without quoting any value.

use std::str::FromStr;

use junie_protocol::Problem;
use serde_json::Value;

use crate::{Config, Error};

/// One Works keeps these in the same entry, for itself.
#[rustfmt::skip]
const HOST_KEYS: [&str; 8] = [
    "packageId", "defaultModel", "model", "includeModels", "excludeModels", "defaultAccount", "accounts",
    "accountTombstones",
];

fn invalid(message: String) -> Error {
    Error::new("junie_config_invalid", message)
}

impl Config {
    /// The most text that is read as a config: 1 MiB.
    pub const MAX_BYTES: usize = 1_048_576;

    /// Takes a whole One Works config, its `adapters`, or just the `junie` entry.
    pub fn from_value(document: &Value) -> Result<Self, Error> {
        refuse_swallowed_keys(document)?;
        let (prefix, mut entry) = find_entry(document)?;
        let missing_entry = check_placement(document, &entry)?;
        drop_empty_keys(&mut entry);

        let mut unknown = Vec::new();
        let mut note_unknown = |path: serde_ignored::Path<'_>| unknown.push(path.to_string());
        let tracked = serde_ignored::Deserializer::new(entry, &mut note_unknown);
        let mut config: Self = serde_path_to_error::deserialize(tracked).map_err(|error| {
            invalid(format!(
                "`{prefix}{}` is invalid: {}",
                error.path(),
                without_value(&error.inner().to_string())
            ))
        })?;

        unknown.retain(|key| !HOST_KEYS.contains(&key.as_str()) && key != "$schema");
        let warning = |key: &String| {
            Problem::warning(
                "junie_config_unknown_key",
                format!(
                    "the config key `{prefix}{key}` is unknown and has no effect; check its spelling"
                ),
            )
        };
        config.warnings = unknown.iter().map(warning).chain(missing_entry).collect();
        Ok(config)
    }
}

/// YAML or JSON.
impl FromStr for Config {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.len() > Self::MAX_BYTES {
            return Err(invalid(
                "the config is over 1 MiB; check that it is the right file".to_owned(),
            ));
        }
        let options = serde_saphyr::options! { strict_booleans: true };
        let document = serde_saphyr::from_str_with_options(text, options).map_err(|error| {
            // The parser's own message quotes the line.
            let place = error.location().map(|at| format!(" at line {}, column {}", at.line(), at.column()));
            invalid(format!(
                "the config is not valid YAML or JSON{}; look for a tab in the indentation, a repeated key, a `//` comment, or an open quote or bracket",
                place.unwrap_or_default()
            ))
        })?;
        Self::from_value(&document)
    }
}

fn find_entry(document: &Value) -> Result<(String, Value), Error> {
    let (mut prefix, mut entry) = (String::new(), document);
    for key in ["adapters", "junie"] {
        if entry.is_object() && (entry.get(key).is_some() || !prefix.is_empty()) {
            (prefix, entry) = (format!("{prefix}{key}."), &entry[key]);
        }
    }
    match entry {
        Value::Null => Ok((prefix, Value::Object(Default::default()))),
        Value::Object(_) => Ok((prefix, entry.clone())),
        _ => {
            let name = prefix
                .strip_suffix('.')
                .map_or("the config".to_owned(), |path| format!("`{path}`"));
            Err(invalid(format!(
                "{name} must be a map of keys, such as `effort: high`"
            )))
        }
    }
}

/// Only the `junie` entry is read, and a policy that lies beside it must not pass for applied.
fn check_placement(document: &Value, entry: &Value) -> Result<Option<Problem>, Error> {
    let adapters = document["adapters"].as_object();
    let others =
        adapters.filter(|adapters| !adapters.is_empty() && !adapters.contains_key("junie"));
    let is_nested = adapters.is_some() || document.get("junie").is_some();
    let mut places = others
        .into_iter()
        .flat_map(|adapters| adapters.values())
        .chain(is_nested.then_some(document));
    if entry["policy"].is_null() && places.any(|place| !place["policy"].is_null()) {
        return Err(invalid(
            "`policy` would have no effect where it is; move it into the `junie` entry".to_owned(),
        ));
    }
    let message =
        "`adapters` has no `junie` entry, so the defaults apply; add one, or check its spelling";
    Ok(others.map(|_| Problem::warning("junie_config_unknown_key", message)))
}

/// In braces, YAML reads a `//` comment with the key after it, or `a:b`, as one odd key.
fn refuse_swallowed_keys(value: &Value) -> Result<(), Error> {
    let is_swallowed = |key: &str, value: &Value| {
        let is_comment = (key.starts_with("//") || key.starts_with("/*")) && key.contains('"');
        is_comment || (value.is_null() && key.contains(':'))
    };
    match value {
        Value::Array(items) => items.iter().try_for_each(refuse_swallowed_keys),
        Value::Object(entries) if entries.iter().any(|(key, value)| is_swallowed(key, value)) => Err(invalid(
            "a key is lost in a `//` comment, or has no space after its colon; write comments with `#`, and keys as `a: b`".to_owned(),
        )),
        Value::Object(entries) => {
            let mut own = entries.iter().filter(|(key, _)| *key != "configContent");
            own.try_for_each(|(_, value)| refuse_swallowed_keys(value))
        }
        _ => Ok(()),
    }
}

/// A YAML key with nothing under it is null, and means the same as no key.
fn drop_empty_keys(section: &mut Value) {
    if let Value::Object(entries) = section {
        entries.retain(|_, value| !value.is_null());
        entries
            .iter_mut()
            .filter(|(key, _)| *key != "configContent")
            .for_each(|(_, value)| drop_empty_keys(value));
    }
}

/// serde quotes what it found and then says what it expected.
fn without_value(message: &str) -> String {
    match message.rsplit_once(", expected ") {
        Some((_, expected)) if expected.starts_with("struct ") => {
            "expected a map of keys".to_owned()
        }
        Some((_, "a sequence")) => "expected a list".to_owned(),
        Some((_, "a nonzero usize")) => "expected a whole number above 0".to_owned(),
        Some((_, expected)) => format!("expected {expected}"),
        None => message.to_owned(),
    }
}
