//! A settings form saves `""`, `{}` or `[""]` for a control that was only visited. In a config,
//! such a value means that the key is not set.

use serde_json::{Map, Value};

use crate::sections::keys_at;

/// Text in the place of a section is a mistake that no form makes, and stays to be reported.
pub(crate) fn drop_blank_values(entry: &mut Map<String, Value>) {
    entry.retain(|key, value| {
        if keys_at(key).is_empty() {
            return keeps_something(key, value);
        }
        if let Value::Object(section) = value {
            section.retain(|inner, value| keeps_something(&format!("{key}.{inner}"), value));
        }
        true
    });
}

/// Drops a list's blank rows. It leaves what is inside a rule or a schema as it is, because a rule
/// that lost a field would match more.
fn keeps_something(path: &str, value: &mut Value) -> bool {
    match value {
        Value::Object(map) => !map.is_empty(),
        Value::Array(rows) if rows.is_empty() => true,
        Value::Array(rows) if rows.iter().all(is_blank) => false,
        // The rows of `policy.command` are arguments, of which one may be empty.
        Value::Array(rows) if path != "policy.command" => {
            rows.retain(|row| !is_blank(row));
            true
        }
        other => !is_blank(other),
    }
}

fn is_blank(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
}
