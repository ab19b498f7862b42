//! What is removed from every text that leaves a turn.

use std::borrow::Cow;
use std::sync::Arc;

use junie_scrub::{KnownSecrets, Scrub};

/// The session's keys, and then whatever the host's own scrubber finds.
#[derive(Clone, Default)]
pub(crate) struct Redactor {
    /// Every key that the session has seen, since Junie can repeat an old one.
    pub(crate) keys: KnownSecrets,
    pub(crate) hosts_own: Option<Arc<dyn Scrub>>,
}

impl Redactor {
    pub(crate) fn learn(&mut self, keys: &KnownSecrets) {
        self.keys = self.keys.union(keys);
    }
}

impl Scrub for Redactor {
    fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let without_keys = self.keys.scrub(text);
        match self.hosts_own.as_ref().map(|own| own.scrub(&without_keys)) {
            Some(Cow::Owned(changed)) => changed.into(),
            // A scrubber may also borrow a part of its text, or a constant.
            Some(Cow::Borrowed(kept)) if kept != without_keys => kept.to_owned().into(),
            _ => without_keys,
        }
    }
}
