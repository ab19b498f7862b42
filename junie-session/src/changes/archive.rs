//! Where a session's snapshots are, and which keys they must not hold.

use std::sync::Arc;

use junie_scrub::KnownSecrets;
use junie_snapshot::{Digest, Redacted, Secrets};
use junie_store::StoredSession;
use junie_undo::{Archive, Timeline};
use secrecy::ExposeSecret;

/// All sessions of the project share one archive, beside their own folders.
pub(super) fn archive(session: &StoredSession, keys: &KnownSecrets) -> Archive {
    let state_dir = session.project_home();
    let sessions = junie_env::SessionDir::parent_folder(state_dir);
    let mut archive = Archive::at(sessions.with_file_name("snapshots"));
    archive.secrets = Arc::new(Keys(keys.clone()));
    // The second is for a state folder that is the project itself.
    archive.excluded = vec![state_dir.to_owned(), state_dir.join("caches")];
    archive
}

pub(super) fn timeline(session: &StoredSession, keys: &KnownSecrets) -> Timeline {
    archive(session, keys).session(session.segment())
}

#[derive(Debug)]
struct Keys(KnownSecrets);

impl Secrets for Keys {
    fn redact(&self, content: &[u8]) -> Option<Redacted> {
        if self.0.is_empty() || !self.0.found_in(content) {
            return None;
        }
        let (mut stream, mut bytes) = (self.0.stream(), Vec::new());
        stream.push(content, &mut bytes);
        let count = stream.finish(&mut bytes).try_into().unwrap_or(usize::MAX);
        Some(Redacted { bytes, count })
    }

    /// Too short to tell anything of a key.
    fn fingerprint(&self) -> u32 {
        let digest = Digest::of(self.0.export().expose_secret());
        u32::from_str_radix(&format!("{digest:.6}"), 16).unwrap_or_default()
    }
}
