//! `sessions`: what is stored for a project.

use std::path::Path;

use junie_env::{SessionDir, SessionInfo};
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;
use serde_json::json;

use crate::cli::{SessionsAction, SessionsArgs};
use crate::status::Status;
use crate::view::text::{first_line, printable, table};
use crate::view::{print, say};

pub(crate) fn sessions(args: &SessionsArgs, secrets: &KnownSecrets) -> Result<Status, Error> {
    let state_dir = args.place.state_dir()?;
    match &args.action {
        SessionsAction::List { json } => list(&state_dir, *json, secrets),
        SessionsAction::Clean { names } => clean(&state_dir, names, secrets),
        SessionsAction::Remove { names } => remove(&state_dir, names, secrets),
    }
}

fn list(state_dir: &Path, as_json: bool, secrets: &KnownSecrets) -> Result<Status, Error> {
    let sessions = SessionDir::list(state_dir)?;
    if sessions.is_empty() {
        say("There are no sessions here. `junie-adapter run` starts one.");
        return Ok(Status::Success);
    }
    let listing: String = if as_json {
        sessions
            .iter()
            .map(|session| json_line(session, secrets))
            .collect()
    } else {
        let heading = ["NAME", "LAST USED", "JUNIE'S ID"].map(str::to_owned);
        let rows = sessions.iter().map(|session| row(session, secrets));
        table(&[heading].into_iter().chain(rows).collect::<Vec<_>>())
    };
    Ok(Status::Success.after_writing(print(listing)))
}

fn row(session: &SessionInfo, secrets: &KnownSecrets) -> [String; 3] {
    let id = match session.dir.read_id() {
        Ok(Some(id)) => id.to_string(),
        Ok(None) => "none: no turn has succeeded".to_owned(),
        Err(error) => format!("unreadable: {}", error.code()),
    };
    [session.dir.name().to_string(), last_used(session), id]
        .map(|cell| first_line(&printable(&cell, secrets)))
}

fn json_line(session: &SessionInfo, secrets: &KnownSecrets) -> String {
    let id = session.dir.read_id().ok().flatten();
    let entry = json!({
        "name": session.dir.name().as_str(),
        "lastUsed": last_used(session),
        "junieSessionId": id.map(|id| id.to_string()),
        "project": session.project.as_ref().map(|path| path.to_string_lossy()),
        "folder": session.dir.root().to_string_lossy(),
    });
    format!("{}\n", secrets.scrub_strings(&entry))
}

fn last_used(session: &SessionInfo) -> String {
    humantime::format_rfc3339_seconds(session.last_used.max(std::time::UNIX_EPOCH)).to_string()
}

/// It removes all or none: every session is found and locked first.
fn remove(state_dir: &Path, names: &[String], secrets: &KnownSecrets) -> Result<Status, Error> {
    let mut locks = Vec::new();
    for (index, name) in names.iter().enumerate() {
        if names[..index].contains(name) {
            continue;
        }
        locks.push((name, existing(state_dir, name)?.lock()?));
    }
    for (name, lock) in locks {
        lock.remove_session()?;
        say(&format!("Removed {}", printable(name, secrets)));
    }
    Ok(Status::Success)
}

fn clean(state_dir: &Path, names: &[String], secrets: &KnownSecrets) -> Result<Status, Error> {
    let sessions: Vec<SessionDir> = match names {
        [] => SessionDir::list(state_dir)?
            .into_iter()
            .map(|session| session.dir)
            .collect(),
        names => names
            .iter()
            .map(|name| existing(state_dir, name))
            .collect::<Result<_, _>>()?,
    };
    for session in sessions {
        match session.lock() {
            // A running turn cleans up after itself.
            Err(junie_env::Error::SessionBusy) if names.is_empty() => continue,
            lock => lock?.recover(secrets)?,
        }
        say(&format!(
            "Cleaned {}",
            printable(session.name().as_str(), secrets)
        ));
    }
    Ok(Status::Success)
}

fn existing(state_dir: &Path, name: &str) -> Result<SessionDir, Error> {
    let session = SessionDir::new(state_dir, name.parse()?);
    if session.root().exists() || session.id_file().exists() {
        return Ok(session);
    }
    let message =
        format!("there is no session `{name}`; `junie-adapter sessions list` shows the names");
    Err(Error::new("junie_session_not_found", message))
}
