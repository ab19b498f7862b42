//! Searches for keys where a live check could have left one.

use std::path::Path;
use std::time::SystemTime;

use junie_env::{EnvSource, ProcessEnv};
use junie_scrub::KnownSecrets;
use junie_session::Error;
use junie_store::search_for_keys;

/// It reads the scratch folder, and what has changed in `~/.junie`, which Junie must not reach.
pub(super) fn search(
    scratch: &Path,
    since: SystemTime,
    secrets: &KnownSecrets,
) -> Result<String, Error> {
    let real_state = junie_env::real_home(&ProcessEnv.vars())?.join(".junie");
    let ours = search_for_keys(scratch, None, secrets)?;
    let theirs = search_for_keys(&real_state, Some(since), secrets)?;
    if let Some(file) = ours.leaks.first().or(theirs.leaks.first()) {
        let message = format!("Junie left a key in {}; please report it", file.display());
        return Err(Error::new(junie_codes::LIVE_CHECK_FAILED, message));
    }
    let count = ours.files + theirs.files;
    Ok(format!("no key is in any of {count} files"))
}
