#![doc = include_str!("../README.md")]

mod assignments;
mod encoding;
mod error;
mod flags;
mod known;
mod names;
mod report;
mod scrubber;
mod search;
mod shapes;
mod stream;
mod task_cache;
mod text;
mod tree;
mod urls;
mod values;
mod words;

use std::borrow::Cow;

use serde_json::Value;

pub use error::Error;
pub use known::KnownSecrets;
pub use names::is_credential_name;
pub use report::{Removal, Rule, Scrubbed};
pub use scrubber::Scrubber;
pub use secrecy::SecretString;
pub use stream::StreamScrubber;
pub use task_cache::TaskCache;

/// What stands where a secret was.
pub const MARKER: &str = "[REDACTED]";

/// Removes secrets from text.
pub trait Scrub: Send + Sync {
    /// `text` with [`MARKER`] for each secret. Clean text is borrowed.
    fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str>;

    /// A copy of `value` in which every key and string has been through [`Scrub::scrub`].
    fn scrub_strings(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.scrub(text).into(),
            Value::Array(items) => items.iter().map(|item| self.scrub_strings(item)).collect(),
            Value::Object(entries) => entries
                .iter()
                .map(|(key, item)| (self.scrub(key), self.scrub_strings(item)))
                .collect(),
            scalar => scalar.clone(),
        }
    }
}
