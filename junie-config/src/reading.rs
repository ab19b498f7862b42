//! Turns an entry into a [`Config`], and says what is wrong without quoting any value.

use serde_json::{Map, Value};

use crate::keys::Config;
use crate::unknown_keys;
use crate::{Error, sections};

/// `prefix` goes before each key in a message.
pub(crate) fn read(
    keys: &Map<String, Value>,
    prefix: &str,
    more_keys: &[&str],
) -> Result<Config, Error> {
    sections::refuse_lists(keys, prefix)?;
    let mut unknown = Vec::new();
    let mut note_unknown =
        |path: serde_ignored::Path<'_>| unknown.push(path.to_string().replace(".?", ""));
    let tracked = serde_ignored::Deserializer::new(Value::Object(keys.clone()), &mut note_unknown);
    let parsed: Result<Config, _> = serde_path_to_error::deserialize(tracked);

    // A misspelt key comes first, since it is often why a field is missing.
    let warnings = unknown
        .iter()
        .map(|path| unknown_keys::judge(prefix, path, more_keys));
    let warnings = warnings.collect::<Result<_, _>>()?;
    let config = parsed.map_err(|error| {
        let (path, reason) = (error.path(), without_value(&error.inner().to_string()));
        let example = example(&path.to_string()).map(|text| format!(", as in `{text}`"));
        let example = example.filter(|_| reason.starts_with("expected"));
        Error::invalid(format!(
            "`{prefix}{path}` is invalid: {reason}{}",
            example.unwrap_or_default()
        ))
    })?;
    Ok(Config { warnings, ..config })
}

/// For the keys that people write as they would a flag.
fn example(path: &str) -> Option<&'static str> {
    let examples = [
        "policy: {preset: guarded}",
        "sandbox: {mode: workspace}",
        "limits: {turnTimeout: 30m}",
        "share: [git]",
        "failOn: [junie_empty_result]",
        "passSecrets: [NAME]",
    ];
    let is_for_path = |example: &&str| example.split(':').next() == Some(path);
    examples.into_iter().find(is_for_path)
}

/// serde quotes what it found and then says what it expected.
pub(crate) fn without_value(message: &str) -> String {
    match message.rsplit_once(", expected ") {
        Some((_, expected)) if expected.starts_with("struct ") => {
            "expected a map of keys".to_owned()
        }
        Some((_, "a sequence")) => "expected a list".to_owned(),
        Some((_, "a nonzero usize")) => "expected a whole number above 0".to_owned(),
        Some((_, "u32")) => "expected a whole number".to_owned(),
        Some((_, expected)) => format!("expected {expected}"),
        None => message.to_owned(),
    }
}
