//! `sessions clean`, `remove` and `prune`. None of them touches a session that is running.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use junie_protocol::Problem;
use junie_scrub::KnownSecrets;
use junie_session::Error;
use junie_store::StoredSession;

use super::belongings::{remove_all, remove_worktree};
use super::facts;
use crate::cli::with_values_of;
use crate::status::Status;
use crate::view::{print, problem_line, say};

const ENCRYPTED_RECORD: &str = "Newer builds of Junie encrypt their record of the environment, \
    so a key in it cannot be masked. `sessions remove` deletes it.";

pub(super) fn clean(sessions: &[StoredSession], secrets: &KnownSecrets) -> Result<Status, Error> {
    for session in sessions {
        clean_one(session, secrets)?;
    }
    say(ENCRYPTED_RECORD);
    Ok(Status::Success)
}

pub(super) fn clean_idle(state_dir: &Path, secrets: &KnownSecrets) -> Result<Status, Error> {
    for session in StoredSession::list(state_dir)? {
        match clean_one(&session.dir, secrets) {
            // A running turn cleans up after itself.
            Err(junie_store::Error::SessionBusy) => {}
            other => other?,
        }
    }
    say(ENCRYPTED_RECORD);
    Ok(Status::Success)
}

fn clean_one(session: &StoredSession, secrets: &KnownSecrets) -> Result<(), junie_store::Error> {
    // A damaged summary must not keep the keys from being masked.
    let names = session.summary().unwrap_or_default().passed_secrets;
    let secrets = &with_values_of(names.iter().filter_map(|name| name.parse().ok()), secrets);
    session.lock()?.recover(secrets)?;
    say(&format!("Cleaned {}", name(session, secrets)));
    Ok(())
}

/// It removes none if one is running. Locks are taken one at a time, since each takes descriptors.
pub(super) async fn remove(
    sessions: &[StoredSession],
    secrets: &KnownSecrets,
) -> Result<Status, Error> {
    for session in sessions {
        drop(session.lock()?);
    }
    let mut seen = HashSet::new();
    for session in sessions
        .iter()
        .filter(|session| seen.insert(session.root()))
    {
        remove_all(session, session.lock()?, secrets).await?;
        say(&format!("Removed {}", name(session, secrets)));
    }
    Ok(Status::Success)
}

/// It goes on after a session that cannot be removed, and fails at the end.
pub(super) async fn prune(
    state_dir: &Path,
    older_than: &str,
    is_dry_run: bool,
    secrets: &KnownSecrets,
) -> Result<Status, Error> {
    let age = parse_age(older_than)?;
    let mut sessions = StoredSession::list(state_dir)?;
    sessions.retain(|session| is_older(&session.dir, age));
    if sessions.is_empty() {
        say("No session here is that old.");
    }

    let verb = if is_dry_run {
        "Would remove"
    } else {
        "Removed"
    };
    let (mut status, mut written) = (Status::Success, Ok(()));
    for session in sessions {
        let name = name(&session.dir, secrets);
        let is_gone = match is_dry_run {
            true if session.dir.is_running() => Ok(false),
            true => remove_worktree(&session.dir, true, secrets)
                .await
                .map(|()| true),
            false => remove_if_idle(&session.dir, age, secrets).await,
        };
        match is_gone {
            Ok(true) => {
                let last_used = facts::time(session.last_used);
                written = written.and(print(format!("{verb} {name}, last used {last_used}\n")));
            }
            Ok(false) => say(&format!("Kept {name}, which is in use")),
            Err(error) => {
                say(&problem_line(
                    &Problem::warning(error.code(), error.to_string()),
                    secrets,
                ));
                status = Status::Failed;
            }
        }
    }
    Ok(status.after_writing(written))
}

fn parse_age(text: &str) -> Result<Duration, Error> {
    humantime::parse_duration(text).map_err(|_| {
        let message = "`--older-than` needs a duration with its unit, such as 30d or 12h";
        Error::new(junie_codes::USAGE, message)
    })
}

fn is_older(session: &StoredSession, age: Duration) -> bool {
    let idle = session.last_active().and_then(|time| time.elapsed().ok());
    idle.is_some_and(|idle| idle > age)
}

async fn remove_if_idle(
    session: &StoredSession,
    age: Duration,
    secrets: &KnownSecrets,
) -> Result<bool, Error> {
    match session.lock() {
        // A turn may have run since the listing.
        Ok(lock) if is_older(session, age) => {
            remove_all(session, lock, secrets).await.map(|()| true)
        }
        Ok(_) | Err(junie_store::Error::SessionBusy) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

fn name(session: &StoredSession, secrets: &KnownSecrets) -> String {
    facts::line(session.name().as_str(), secrets)
}
