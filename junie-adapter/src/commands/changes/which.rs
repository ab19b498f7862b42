//! Finds the session that a command is meant for.

use junie_env::{EnvSource, ProcessEnv};
use junie_scrub::KnownSecrets;
use junie_session::{Changes, Error};
use junie_store::StoredSession;

use crate::cli::{WhichSession, with_values_of};

pub(super) fn session(which: &WhichSession) -> Result<StoredSession, Error> {
    let state_dir = which.place.state_dir()?;
    let found = match &which.session {
        Some(name) => StoredSession::existing(&state_dir, name.parse()?),
        None => {
            let home = junie_env::real_home(&ProcessEnv.vars())?;
            StoredSession::latest(&state_dir, &which.place.project(), &home)
        }
    };
    found.map_err(|error| match error {
        junie_store::Error::NothingToResume => Error::new(
            error.code(),
            "No session has run in this checkout. Name one with `--session`; `junie-adapter sessions list` shows them.",
        ),
        other => other.into(),
    })
}

/// Besides the keys, it knows the secrets that the session's turns were passed.
pub(super) fn changes(session: &StoredSession, secrets: &KnownSecrets) -> Changes {
    let names = session.summary().unwrap_or_default().passed_secrets;
    let names = names.iter().filter_map(|name| name.parse().ok());
    Changes::of(session, &with_values_of(names, secrets))
}
