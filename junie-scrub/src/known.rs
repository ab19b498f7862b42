//! The values that the caller knows to be secret.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::named::{self, NamedValue};
use crate::scrub::{MARKER, Scrub, scrub_each_string};
use crate::search::Search;
use crate::stream::{self, Replacement, StreamScrubber};
use crate::weak::MIN_CHARS;

const CHUNK: usize = 64 << 10;

/// Removes given values, in any encoding, and nothing else. Cloning is cheap.
#[derive(Clone)]
pub struct KnownSecrets {
    pub(crate) search: Arc<Search>,
    pub(crate) named: Arc<[NamedValue]>,
}

impl KnownSecrets {
    /// Outer whitespace is not part of a value, and values under 8 characters are ignored.
    pub fn new(values: impl IntoIterator<Item = SecretString>) -> Self {
        let mut secrets: Vec<SecretString> = Vec::new();
        for value in values {
            let value = value.expose_secret().trim();
            let is_new = secrets.iter().all(|known| known.expose_secret() != value);
            if is_new && value.chars().count() >= MIN_CHARS && !MARKER.contains(value) {
                secrets.push(value.into());
            }
        }
        Self {
            search: Arc::new(Search::new(secrets)),
            named: Arc::default(),
        }
    }

    /// A value of any length that is removed only where it follows `name`, for one that
    /// [is weak](crate::is_weak_secret). A blank value is ignored.
    ///
    /// It is found in `NAME=v`, `"NAME": "v"` and `{"name": "NAME", "value": "v"}`, under
    /// backslash, percent and XML escapes and escape codes, but not in base64 or hex.
    ///
    /// ```
    /// use junie_scrub::{KnownSecrets, Scrub};
    ///
    /// let known = KnownSecrets::beside_name("API_KEY", "local".into());
    /// assert_eq!(known.scrub("local: API_KEY=local"), "local: API_KEY=[REDACTED]");
    /// ```
    pub fn beside_name(name: &str, value: SecretString) -> Self {
        Self::default().with_named(NamedValue::new(name, value.expose_secret()))
    }

    pub(crate) fn with_named(mut self, values: impl IntoIterator<Item = NamedValue>) -> Self {
        let mut named: Vec<NamedValue> = Vec::new();
        for new in values {
            let is_same = |old: &NamedValue| {
                old.name == new.name && old.value.expose_secret() == new.value.expose_secret()
            };
            if !named.iter().any(is_same) {
                named.push(new);
            }
        }
        self.named = named.into();
        self
    }

    /// The values of both.
    pub fn union(&self, other: &Self) -> Self {
        let plain = self.search.secrets.iter().chain(&other.search.secrets);
        Self::new(plain.cloned()).with_named(self.named.iter().chain(&*other.named).cloned())
    }

    /// Whether there is nothing to look for.
    pub fn is_empty(&self) -> bool {
        self.search.secrets.is_empty() && self.named.is_empty()
    }

    /// Whether a scrub would change `text`.
    pub fn found_in(&self, text: impl AsRef<[u8]>) -> bool {
        let text = text.as_ref();
        let has_named = || !named::find(&self.named, text, true).spans.is_empty();
        !self.search.find(text).is_empty() || (!self.named.is_empty() && has_named())
    }

    /// A scrub of bytes that arrive in pieces.
    pub fn stream(&self) -> StreamScrubber {
        StreamScrubber::new(&self.search, &self.named, Replacement::Marker)
    }

    /// Like [`KnownSecrets::stream`], but each byte of a secret becomes `*`, so a file can be
    /// overwritten in place and offsets into it stay right.
    pub fn masking_stream(&self) -> StreamScrubber {
        StreamScrubber::new(&self.search, &self.named, Replacement::Mask)
    }
}

impl Default for KnownSecrets {
    fn default() -> Self {
        Self::new([])
    }
}

impl Scrub for KnownSecrets {
    fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if text.len() < stream::MAX_HELD && !self.found_in(text) {
            return Cow::Borrowed(text);
        }
        // Nothing is copied before the first difference, so a long clean text costs no memory.
        let (mut output, mut unchanged) = (Vec::new(), Some(0));
        let mut settle = |output: &mut Vec<u8>| match unchanged {
            Some(length) if text.as_bytes()[length..].starts_with(output) => {
                unchanged = Some(length + output.len());
                output.clear();
            }
            Some(length) => {
                output.splice(..0, text.bytes().take(length));
                unchanged = None;
            }
            None => {}
        };
        let mut stream = self.stream();
        for chunk in text.as_bytes().chunks(CHUNK) {
            stream.push(chunk, &mut output);
            settle(&mut output);
        }
        stream.finish(&mut output);
        settle(&mut output);
        match unchanged {
            Some(length) if length == text.len() => Cow::Borrowed(text),
            Some(length) => Cow::Owned(text[..length].to_owned()),
            None => Cow::Owned(String::from_utf8(output).unwrap_or_else(|invalid| {
                String::from_utf8_lossy(invalid.as_bytes()).into_owned()
            })),
        }
    }

    fn scrub_strings(&self, value: &Value) -> Value {
        let mut scrubbed = scrub_each_string(self, value);
        if !self.named.is_empty() {
            named::mark_members(&self.named, &mut scrubbed);
        }
        scrubbed
    }
}

impl fmt::Debug for KnownSecrets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.search.secrets.len() + self.named.len();
        write!(formatter, "KnownSecrets({count} values)")
    }
}
