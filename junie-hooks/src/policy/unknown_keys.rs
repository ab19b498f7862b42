//! A mistyped key in a guard must not switch that guard off.

use serde::de::{self, Deserialize, Deserializer, IgnoredAny};

const MAX_KEY_CHARS: usize = 24;

/// The keys that a struct did not take, for a `#[serde(flatten)]` field.
pub(crate) fn leftovers<'de, D: Deserializer<'de>>(rest: D) -> Result<Vec<String>, D::Error> {
    let rest = std::collections::BTreeMap::<String, IgnoredAny>::deserialize(rest)?;
    Ok(rest.into_keys().collect())
}

/// The known key that `key` most likely stands for.
pub(crate) fn likely<'k>(key: &str, known: &[&'k str]) -> Option<&'k str> {
    let key = key.to_lowercase();
    known
        .iter()
        .map(|name| (strsim::jaro_winkler(&key, &name.to_lowercase()), *name))
        .filter(|(likeness, _)| *likeness >= 0.8)
        .max_by(|one, other| one.0.total_cmp(&other.0))
        .map(|(_, name)| name)
}

pub(crate) fn refusal<E: de::Error>(key: &str, known: &[&str]) -> E {
    let advice = match likely(key, known) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", known.join(", ")),
    };
    // Anything longer is a value in a key's place, and could be secret.
    if key.chars().count() > MAX_KEY_CHARS {
        return E::custom(format_args!("a key is unknown; {advice}"));
    }
    E::custom(format_args!(
        "the key `{}` is unknown; {advice}",
        key.escape_debug()
    ))
}
