//! Finds the adapter's own entry in a document, which may be a whole One Works config.

use junie_protocol::Problem;
use serde_json::{Map, Value};

use crate::Error;
use crate::blanks::drop_blank_values;
use crate::guards::GUARDS;
use crate::unknown_keys::{misspelt, refuse_lost_indentation, resembles};

/// One Works keeps these in the same entry, for itself.
#[rustfmt::skip]
const HOST_KEYS: [&str; 7] = [
    "packageId", "defaultModel", "includeModels", "excludeModels", "defaultAccount", "accounts",
    "accountTombstones",
];
/// What is under these keys is somebody else's format, and is left as it is.
const FOREIGN_SECTIONS: [&str; 2] = ["configContent", "outputSchema"];
/// The keys under which the entry lies in a One Works config.
const WAY_IN: [&str; 2] = ["adapters", "junie"];

/// The keys that are meant for the adapter.
pub(crate) struct Entry {
    pub(crate) keys: Map<String, Value>,
    /// Where they were found, such as `adapters.junie.`. It is empty for a bare entry.
    pub(crate) prefix: String,
    pub(crate) warning: Option<Problem>,
}

impl Entry {
    pub(crate) fn find(document: &Value) -> Result<Self, Error> {
        let (prefix, mut keys) = locate(document)?;
        refuse_misplaced_guards(document, &keys, &prefix)?;
        refuse_lost_indentation(&keys)?;
        keys.retain(|key, _| !HOST_KEYS.contains(&key.as_str()) && key != "$schema");
        drop_blank_values(&mut keys);

        let message = "`adapters` has no `junie` entry, so the defaults apply; add one, or check its spelling";
        let warning = other_adapters(document)
            .map(|_| Problem::warning(junie_codes::CONFIG_UNKNOWN_KEY, message));
        Ok(Self {
            prefix,
            warning,
            ..Self::bare(keys)?
        })
    }

    pub(crate) fn bare(mut keys: Map<String, Value>) -> Result<Self, Error> {
        refuse_swallowed_keys(&keys)?;
        drop_empty_keys(&mut keys);
        Ok(Self {
            keys,
            prefix: String::new(),
            warning: None,
        })
    }
}

pub(crate) fn locate(document: &Value) -> Result<(String, Map<String, Value>), Error> {
    let (mut prefix, mut entry) = (String::new(), document);
    for key in WAY_IN {
        let mut keys = entry.as_object().into_iter().flat_map(Map::keys);
        if entry.get(key).is_none()
            && let Some(slip) = keys.find(|other| is_slip_for(other, key))
        {
            return Err(misspelt(&format!("{prefix}{slip}"), key));
        }
        if entry.is_object() && (entry.get(key).is_some() || !prefix.is_empty()) {
            (prefix, entry) = (format!("{prefix}{key}."), &entry[key]);
        }
    }
    match entry {
        Value::Null => Ok((prefix, Map::new())),
        Value::Object(keys) => Ok((prefix, keys.clone())),
        _ => {
            let name = prefix
                .strip_suffix('.')
                .map_or("the config".to_owned(), |path| format!("`{path}`"));
            Err(Error::invalid(format!(
                "{name} must be a map of keys, such as `effort: high`"
            )))
        }
    }
}

/// `junie-work` is no slip, but the name of another instance, and `junieVersion` no entry.
fn is_slip_for(typed: &str, key: &str) -> bool {
    typed.len() <= key.len() + 1 && resembles(typed, key)
}

/// The adapters of a One Works config, if Junie is not among them.
fn other_adapters(document: &Value) -> Option<&Map<String, Value>> {
    let adapters = document["adapters"].as_object()?;
    (!adapters.is_empty() && !adapters.contains_key("junie")).then_some(adapters)
}

/// Only the `junie` entry is read, and a guard that lies beside it must not pass for applied.
fn refuse_misplaced_guards(
    document: &Value,
    entry: &Map<String, Value>,
    prefix: &str,
) -> Result<(), Error> {
    let top = document.as_object().filter(|_| !prefix.is_empty());
    let is_at_top = |guard: &str| {
        let mut keys = top.into_iter().flatten();
        keys.any(|(key, value)| resembles(key, guard) && !value.is_null())
    };
    // Another adapter may well have a `sandbox` of its own.
    let is_with_another = |guard: &str| {
        let mut others = other_adapters(document).into_iter().flatten();
        guard == "policy" && others.any(|(_, other)| !other[guard].is_null())
    };
    // A provider that is left out sends the code to another cloud.
    let guards = GUARDS.iter().filter(|guard| guard.is_ours_anywhere);
    let is_provider_at_top =
        top.is_some_and(|top| top.get("provider").is_some_and(Value::is_string));
    for guard in guards
        .map(|guard| guard.key)
        .chain(is_provider_at_top.then_some("provider"))
    {
        if entry.get(guard).is_none_or(Value::is_null)
            && (is_at_top(guard) || is_with_another(guard))
        {
            return Err(Error::invalid(format!(
                "`{guard}` would have no effect where it is; move it into the `junie` entry"
            )));
        }
    }
    Ok(())
}

/// In braces, YAML reads `a:b` as one odd key.
fn refuse_swallowed_keys(section: &Map<String, Value>) -> Result<(), Error> {
    for (key, value) in section {
        if value.is_null() && key.contains(':') {
            return Err(Error::invalid(
                "a key has no space after its colon; write it as `a: b`",
            ));
        }
        if !FOREIGN_SECTIONS.contains(&key.as_str()) {
            let items = value.as_array().into_iter().flatten();
            let mut sections = items.chain([value]).filter_map(Value::as_object);
            sections.try_for_each(refuse_swallowed_keys)?;
        }
    }
    Ok(())
}

/// A YAML key with nothing under it is null, and means the same as no key.
fn drop_empty_keys(section: &mut Map<String, Value>) {
    section.retain(|_, value| !value.is_null());
    for (key, value) in section {
        if let Value::Object(inner) = value
            && !FOREIGN_SECTIONS.contains(&key.as_str())
        {
            drop_empty_keys(inner);
        }
    }
}
