//! Takes keys out of all that leaves the gate.

use std::borrow::Cow;
use std::sync::Arc;

use junie_scrub::{KnownSecrets, Scrub};

const MAX_REASON_BYTES: usize = 2048;

/// The known keys, and a host's own scrubber on top.
#[derive(Clone, Default)]
pub(crate) struct Redactor {
    pub(crate) secrets: KnownSecrets,
    pub(crate) hosts_own: Option<Arc<dyn Scrub>>,
}

impl Redactor {
    /// Scrubbed first, since half a key would not be found.
    pub(crate) fn short(&self, text: &str) -> String {
        let text = self.scrub(text);
        text[..text.floor_char_boundary(MAX_REASON_BYTES)].to_owned()
    }
}

impl Scrub for Redactor {
    fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let text = self.secrets.scrub(text);
        match (&self.hosts_own, text) {
            (None, text) => text,
            (Some(more), Cow::Borrowed(text)) => more.scrub(text),
            (Some(more), Cow::Owned(text)) => more.scrub(&text).into_owned().into(),
        }
    }
}
