//! Answers that last for a session.

use std::collections::BTreeSet;

use junie_policy::{Finding, Ruling, Source, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::approval::question::Answer;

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
    /// The entries of the host's list that ask, if nothing else does.
    pub(crate) entries: Filed,
    /// The kinds of the commands that are asked about, if each has one.
    pub(crate) kinds: Filed,
}

/// Texts for a person, each with its digest.
pub(crate) type Filed = BTreeSet<(String, String)>;

impl Subject {
    /// `input` is the real one, so that two calls that differ only in a key stay two calls.
    pub(crate) fn new(tool: &str, mut input: Value, verdict: &Verdict) -> Self {
        input.sort_all_objects();
        let entry = |(_, ruling): (&Finding, &Ruling)| match &ruling.source {
            Source::List { entry, .. } => Some((entry.clone(), digest(&("entry", entry)))),
            _ => None,
        };
        // With the reason in it, a "yes" to the preset does not answer a rule's question too.
        let kind = |(finding, ruling): (&Finding, &Ruling)| {
            let kind = finding.kind.clone()?;
            let digest = digest(&("kind", &kind, &ruling.reason));
            Some((kind, digest))
        };
        // A rule may ask about the call as a whole.
        let is_about_parts = verdict.ruling.as_ref().is_some_and(|whole| {
            verdict
                .questions()
                .any(|(_, part)| part.source == whole.source)
        });
        let each = |filed: Option<Filed>| filed.filter(|_| is_about_parts).unwrap_or_default();
        Self {
            call: digest(&("call", tool, input)),
            entries: each(verdict.questions().map(entry).collect()),
            kinds: each(verdict.questions().map(kind).collect()),
        }
    }

    /// A connection to `host`. No tool call is filed under the same digest.
    pub(crate) fn host(host: &str) -> Self {
        Self {
            call: digest(&("host", host.to_ascii_lowercase())),
            entries: Filed::new(),
            kinds: Filed::new(),
        }
    }

    /// Whether the answers so far allow it. `None` if they leave it open.
    pub(crate) fn settled_by(&self, answers: &[Remembered]) -> Option<bool> {
        let has = |digest: &String, allow: bool| {
            answers
                .iter()
                .any(|answer| answer.allow == allow && answer.sha256 == *digest)
        };
        if has(&self.call, false) || self.entries.iter().any(|(_, entry)| has(entry, false)) {
            return Some(false);
        }
        let has_all =
            |filed: &Filed| !filed.is_empty() && filed.iter().all(|(_, it)| has(it, true));
        (has(&self.call, true) || has_all(&self.entries) || has_all(&self.kinds)).then_some(true)
    }

    /// What to keep of an answer.
    pub(crate) fn remember(&self, answer: &Answer) -> Vec<Remembered> {
        let (filed, allow) = match answer {
            Answer::AllowKind => (&self.kinds, true),
            Answer::AllowForSession => (&self.entries, true),
            Answer::DenyForSession
            | Answer::DenyWithReason {
                for_session: true, ..
            } => (&self.entries, false),
            Answer::AllowOnce | Answer::DenyOnce | Answer::DenyWithReason { .. } => {
                return Vec::new();
            }
        };
        let digests = filed.iter().map(|(_, digest)| digest);
        let digests = digests.chain(filed.is_empty().then_some(&self.call));
        digests
            .cloned()
            .map(|sha256| Remembered { sha256, allow })
            .collect()
    }
}

fn digest(subject: &impl Serialize) -> String {
    let mut hasher = Sha256::new();
    // Strings and JSON values always serialize, and a hasher takes every byte.
    let _ = serde_json::to_writer(&mut hasher, subject);
    format!("{:x}", hasher.finalize())
}
