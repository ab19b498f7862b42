//! The values that the caller knows to be secret.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::decode::encoding;
use crate::known::named::{self, NamedValue};
use crate::known::search::Search;
use crate::known::stream::{self, Replacement, StreamScrubber};
use crate::known::weak::MIN_CHARS;
use crate::scrub::{MARKER, Scrub, scrub_each_string};

/// Output that outgrows its input is moved once for each piece.
const MAX_PIECES: usize = 64;
const MIN_PIECE: usize = 64 << 10;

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

    /// Says whether it removed anything. The output overwrites what has been read, so a long
    /// text is never held twice.
    pub(crate) fn scrub_in_place(&self, text: &mut Cow<'_, str>) -> bool {
        if self.is_empty() || (text.len() < stream::MAX_HELD && !self.found_in(&**text)) {
            return false;
        }
        let mut bytes = std::mem::take(text).into_owned().into_bytes();
        let (mut stream, mut pending, mut written) = (self.stream(), Vec::new(), 0);
        let step = bytes.len().div_ceil(MAX_PIECES).max(MIN_PIECE);
        for start in (0..bytes.len()).step_by(step) {
            let end = bytes.len().min(start + step);
            stream.push(&bytes[start..end], &mut pending);
            let length = pending.len().min(end - written);
            bytes[written..][..length].copy_from_slice(&pending[..length]);
            pending.drain(..length);
            written += length;
        }
        let removed = stream.finish(&mut pending);
        bytes.truncate(written);
        bytes.append(&mut pending);
        *text = encoding::into_text(bytes).into();
        removed > 0
    }
}

impl Default for KnownSecrets {
    fn default() -> Self {
        Self::new([])
    }
}

impl Scrub for KnownSecrets {
    fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut scrubbed = Cow::Borrowed(text);
        match self.scrub_in_place(&mut scrubbed) {
            true => scrubbed,
            false => Cow::Borrowed(text),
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
