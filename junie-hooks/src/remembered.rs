//! Answers that last for a session.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

/// A person's answer for the rest of a session. It holds a digest, and nothing of the call.
///
/// Store what [`GateEvent::Remember`](crate::GateEvent::Remember) gives, and hand it to the gate of
/// each later turn. Its JSON stays readable in later releases.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Remembered {
    sha256: String,
    allow: bool,
}

/// What an answer about one call can be filed under.
pub(crate) struct Subject {
    call: String,
    entries: Vec<String>,
}

impl Subject {
    /// `input` is the real one, so that two calls that differ only in a key stay two calls.
    pub(crate) fn new(tool: &str, mut input: Value, list_entries: &[String]) -> Self {
        input.sort_all_objects();
        let mut entries: Vec<_> = list_entries
            .iter()
            .map(|entry| digest(&("entry", entry)))
            .collect();
        entries.sort();
        entries.dedup();
        Self {
            call: digest(&("call", tool, input)),
            entries,
        }
    }

    /// Whether the answers so far allow it. `None` if they leave it open.
    pub(crate) fn settled_by(&self, answers: &[Remembered]) -> Option<bool> {
        let has = |digest: &String, allow: bool| {
            answers
                .iter()
                .any(|answer| answer.allow == allow && answer.sha256 == *digest)
        };
        if has(&self.call, false) || self.entries.iter().any(|entry| has(entry, false)) {
            return Some(false);
        }
        let covers_entries =
            !self.entries.is_empty() && self.entries.iter().all(|entry| has(entry, true));
        (covers_entries || has(&self.call, true)).then_some(true)
    }

    pub(crate) fn remember(&self, allow: bool) -> impl Iterator<Item = Remembered> {
        let digests = match self.entries.as_slice() {
            [] => std::slice::from_ref(&self.call),
            entries => entries,
        };
        digests
            .iter()
            .cloned()
            .map(move |sha256| Remembered { sha256, allow })
    }
}

fn digest(subject: &impl Serialize) -> String {
    let mut hasher = Sha256::new();
    // Strings and JSON values always serialize, and a hasher takes every byte.
    let _ = serde_json::to_writer(&mut hasher, subject);
    format!("{:x}", hasher.finalize())
}
