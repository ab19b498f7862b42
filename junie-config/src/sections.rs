//! Which keys exist where. It is read from the config's JSON Schema, so a new key needs no entry.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use crate::Error;
use crate::keys::Config;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let settings = SchemaSettings::default().with(|it| it.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<Config>();
    schema.to_value()
});

/// The keys of the section at `path`, such as `limits` or `policy.rules.0`, in the order of their
/// declaration. The top is the empty path. There are none if the path names no section.
pub(crate) fn keys_at(path: &str) -> Vec<&'static str> {
    let mut steps = path.split('.').filter(|step| !step.is_empty());
    let section = steps.try_fold(&*SCHEMA, |schema, step| match step.parse::<usize>() {
        Ok(_) => part(schema, "items"),
        Err(_) => part(schema, "properties")?.get(step),
    });
    let properties = section.and_then(|schema| part(schema, "properties")?.as_object());
    let keys = properties.into_iter().flat_map(Map::keys);
    keys.map(String::as_str).collect()
}

/// An optional section has its keywords in one of its alternatives.
fn part<'s>(schema: &'s Value, keyword: &str) -> Option<&'s Value> {
    let mut alternatives = schema["anyOf"].as_array().into_iter().flatten();
    (schema.get(keyword)).or_else(|| alternatives.find_map(|it| it.get(keyword)))
}

/// serde would read a list as a section's values in order, and so `[]` as its defaults.
pub(crate) fn refuse_lists(keys: &Map<String, Value>, prefix: &str) -> Result<(), Error> {
    let mut lists = keys
        .iter()
        .filter_map(|(key, value)| list_for_section(key, value));
    match lists.next() {
        Some(path) => Err(Error::invalid(format!(
            "`{prefix}{path}` is invalid: expected a map of keys, not a list; the keys there are `{}`",
            keys_at(&path).join("`, `")
        ))),
        None => Ok(()),
    }
}

fn list_for_section(path: &str, value: &Value) -> Option<String> {
    let below =
        |step: &dyn std::fmt::Display, value| list_for_section(&format!("{path}.{step}"), value);
    match value {
        Value::Array(_) if !keys_at(path).is_empty() => Some(path.to_owned()),
        Value::Array(items) => {
            (items.iter().enumerate()).find_map(|(index, item)| below(&index, item))
        }
        Value::Object(keys) => keys.iter().find_map(|(key, value)| below(key, value)),
        _ => None,
    }
}
