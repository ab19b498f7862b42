//! The crate's one trait.

use std::borrow::Cow;

use serde_json::Value;

/// What stands where a secret was.
pub const MARKER: &str = "[REDACTED]";

/// Removes secrets from text. It works behind an `Arc`, and as `&dyn Scrub` or `Box<dyn Scrub>`.
pub trait Scrub: Send + Sync {
    /// `text` with [`MARKER`] for each secret. Clean text is borrowed.
    fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str>;

    /// A copy of `value` in which every key and string has been through [`Scrub::scrub`].
    fn scrub_strings(&self, value: &Value) -> Value {
        scrub_each_string(self, value)
    }
}

pub(crate) fn scrub_each_string(scrub: &(impl Scrub + ?Sized), value: &Value) -> Value {
    match value {
        Value::String(text) => scrub.scrub(text).into(),
        Value::Array(items) => items.iter().map(|item| scrub.scrub_strings(item)).collect(),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, item)| (scrub.scrub(key), scrub.scrub_strings(item)))
            .collect(),
        scalar => scalar.clone(),
    }
}
