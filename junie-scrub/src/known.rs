//! The values that the caller knows to be secret.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use secrecy::{ExposeSecret, SecretString};

use crate::search::Search;
use crate::stream::{self, Replacement};
use crate::{MARKER, Scrub, StreamScrubber};

/// Shorter values would match ordinary words.
const MIN_CHARS: usize = 8;

/// Removes given values, in any encoding, and nothing else. Cloning is cheap.
#[derive(Clone)]
pub struct KnownSecrets(pub(crate) Arc<Search>);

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
        Self(Arc::new(Search::new(secrets)))
    }

    /// The values of both.
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.0.secrets.iter().chain(&other.0.secrets).cloned())
    }

    /// Whether there is nothing to look for.
    pub fn is_empty(&self) -> bool {
        self.0.secrets.is_empty()
    }

    /// Whether a scrub would change `text`.
    pub fn found_in(&self, text: impl AsRef<[u8]>) -> bool {
        !self.0.find(text.as_ref()).is_empty()
    }

    /// A scrub of bytes that arrive in pieces.
    pub fn stream(&self) -> StreamScrubber {
        StreamScrubber::new(self.clone(), Replacement::Marker)
    }

    /// Like [`KnownSecrets::stream`], but each byte of a secret becomes `*`, so a file can be
    /// overwritten in place and offsets into it stay right.
    pub fn masking_stream(&self) -> StreamScrubber {
        StreamScrubber::new(self.clone(), Replacement::Mask)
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
        let mut output = Vec::with_capacity(text.len());
        let mut stream = self.stream();
        stream.push(text.as_bytes(), &mut output);
        stream.finish(&mut output);
        if output == text.as_bytes() {
            return Cow::Borrowed(text);
        }
        Cow::Owned(String::from_utf8_lossy(&output).into_owned())
    }
}

impl fmt::Debug for KnownSecrets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "KnownSecrets({} values)", self.0.secrets.len())
    }
}
