//! Warnings about something that is merely missing, which a session gives only once.

use junie_protocol::Problem;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const CODES: [&str; 5] = [
    junie_codes::PROXY_INCOMPLETE,
    junie_codes::SANDBOX_GIT_CLOSED,
    junie_codes::SECRET_WEAK,
    junie_codes::SHARE_CREDENTIAL_LEFT_OUT,
    junie_codes::SHARE_INCOMPLETE,
];
/// Past this, the oldest note is forgotten and may be given again.
const MAX_NOTES: usize = 256;

/// A digest of each note that has been given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GivenNotes(Vec<String>);

impl GivenNotes {
    /// Whether `warning` is such a note and has been given before. From now on, it has been.
    pub(crate) fn is_repeat(&mut self, warning: &Problem) -> bool {
        if !CODES.contains(&&*warning.code) {
            return false;
        }
        let digest = Sha256::digest(format!("{} {}", warning.code, warning.message));
        let digest = format!("{digest:x}")[..16].to_owned();
        if self.0.contains(&digest) {
            return true;
        }
        if self.0.len() >= MAX_NOTES {
            self.0.remove(0);
        }
        self.0.push(digest);
        false
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
