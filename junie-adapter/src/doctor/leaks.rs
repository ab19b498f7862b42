//! Searches for keys where a live check could have left one.

use std::path::Path;
use std::time::SystemTime;

use junie_env::{EnvSource, ProcessEnv};
use junie_scrub::KnownSecrets;
use junie_session::Error;
use walkdir::WalkDir;

use crate::inputs::Input;

/// It reads the scratch folder, and what has changed in `~/.junie`, which Junie must not reach.
pub(super) fn search(
    scratch: &Path,
    since: SystemTime,
    secrets: &KnownSecrets,
) -> Result<String, Error> {
    if secrets.is_empty() {
        return Err(Error::new(
            "junie_live_check_failed",
            "the key is under 8 characters, too short to search for; check it",
        ));
    }
    let real_state = junie_env::real_home(&ProcessEnv.vars())?.join(".junie");
    let is_new = |entry: &walkdir::DirEntry| {
        let modified = entry
            .metadata()
            .ok()
            .and_then(|metadata| metadata.modified().ok());
        modified.is_some_and(|modified| modified >= since)
    };
    let entries = WalkDir::new(scratch).into_iter().flatten();
    let entries = entries.chain(
        WalkDir::new(real_state)
            .into_iter()
            .flatten()
            .filter(is_new),
    );

    let mut count = 0;
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        if holds_key(file.path(), secrets)? {
            let message = format!(
                "Junie left a key in {}; please report it",
                file.path().display()
            );
            return Err(Error::new("junie_live_check_failed", message));
        }
        count += 1;
    }
    Ok(format!("no key is in any of {count} files"))
}

fn holds_key(file: &Path, secrets: &KnownSecrets) -> Result<bool, Error> {
    let mut stream = secrets.stream();
    Input::new("the file", file).stream(|chunk| {
        stream.push(chunk, &mut Vec::new());
        true
    })?;
    Ok(stream.finish(&mut Vec::new()) > 0)
}
