//! `sessions list`. It reads each session's summary, and never its history.

use std::path::{Path, PathBuf};

use junie_env::{EnvSource, ProcessEnv};
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;
use junie_store::{SessionInfo, SessionSummary, StoredSession};
use serde_json::json;

use super::facts;
use crate::status::Status;
use crate::view::text::table;
use crate::view::{print, say};

const HEADING: [&str; 7] = [
    "NAME",
    "LAST USED",
    "TURNS",
    "STATUS",
    "COST",
    "JUNIE'S ID",
    "FIRST PROMPT",
];
const PROMPT_WIDTH: usize = 50;

pub(super) fn one_project(
    state_dir: &Path,
    as_json: bool,
    secrets: &KnownSecrets,
) -> Result<Status, Error> {
    let sessions = StoredSession::list(state_dir)?;
    let listing = if as_json {
        json_lines(state_dir, &sessions, secrets)
    } else {
        rows(&sessions, secrets)
    };
    let advice = "There are no sessions here. `junie-adapter run` starts one, and `--all` looks in other projects.";
    Ok(print_or_say(&listing, advice))
}

/// One project that cannot be read hides no other.
pub(super) fn all_projects(
    state_dir: &Path,
    as_json: bool,
    secrets: &KnownSecrets,
) -> Result<Status, Error> {
    let mut listings = Vec::new();
    for state_dir in state_dirs(state_dir)? {
        match StoredSession::list(&state_dir) {
            Err(error) => facts::warn(&error, secrets),
            Ok(sessions) if as_json => listings.push(json_lines(&state_dir, &sessions, secrets)),
            Ok(sessions) => listings.extend(by_project(&state_dir, &sessions, secrets)),
        }
    }
    let listing = listings.join(if as_json { "" } else { "\n" });
    Ok(print_or_say(
        &listing,
        "There are no sessions in any project.",
    ))
}

/// This project's state folder, wherever it is, and then those of the others.
fn state_dirs(own: &Path) -> Result<Vec<PathBuf>, Error> {
    let real = own.canonicalize().ok();
    let mut folders = junie_env::project_homes(&ProcessEnv.vars())?;
    folders.retain(|other| other.canonicalize().ok() != real);
    folders.insert(0, own.to_owned());
    Ok(folders)
}

fn print_or_say(listing: &str, if_empty: &str) -> Status {
    if listing.is_empty() {
        say(if_empty);
    }
    Status::Success.after_writing(print(listing))
}

/// A table for each project in a state folder, under the two paths that lead to its sessions.
fn by_project(state_dir: &Path, sessions: &[SessionInfo], secrets: &KnownSecrets) -> Vec<String> {
    let mut sessions = sessions.to_vec();
    sessions.sort_by(|one, other| one.project.cmp(&other.project));
    let shown = |path: &Path| facts::line(&path.to_string_lossy(), secrets);
    let section = |sessions: &[SessionInfo]| {
        let project = sessions[0].project.as_deref().map(shown);
        format!(
            "Project: {}\nState folder: {}\n{}",
            project.as_deref().unwrap_or("unknown"),
            shown(state_dir),
            rows(sessions, secrets)
        )
    };
    let projects = sessions.chunk_by(|one, other| one.project == other.project);
    projects.map(section).collect()
}

fn rows(sessions: &[SessionInfo], secrets: &KnownSecrets) -> String {
    if sessions.is_empty() {
        return String::new();
    }
    let mut rows = vec![HEADING.map(str::to_owned)];
    rows.extend(sessions.iter().map(|session| row(session, secrets)));
    table(&rows)
}

fn row(session: &SessionInfo, secrets: &KnownSecrets) -> [String; 7] {
    let summary = summary(session, secrets);
    let id = match session.dir.read_id() {
        Ok(Some(id)) => id.to_string(),
        Ok(None) if summary.unconfirmed_id().is_some() => "unconfirmed".to_owned(),
        Ok(None) => "none".to_owned(),
        Err(error) => format!("unreadable: {}", error.code()),
    };
    // Scrubbed before it is cut, since a cut key would no longer be recognised.
    let prompt = summary.first_prompt.as_ref().map(|prompt| {
        console::truncate_str(&facts::line(prompt, secrets), PROMPT_WIDTH, "…").into_owned()
    });
    let cells = [
        Some(facts::line(session.dir.name().as_str(), secrets)),
        Some(facts::time(session.last_used)),
        turns(&summary).map(|turns| turns.to_string()),
        facts::last_status(&session.dir, &summary).map(str::to_owned),
        facts::cost(&summary),
        Some(facts::line(&id, secrets)),
        prompt,
    ];
    cells.map(|cell| cell.unwrap_or_else(|| "-".to_owned()))
}

fn json_lines(state_dir: &Path, sessions: &[SessionInfo], secrets: &KnownSecrets) -> String {
    let line = |session: &SessionInfo| {
        let id = session.dir.read_id().ok().flatten();
        let summary = summary(session, secrets);
        let entry = json!({
            "name": session.dir.name().as_str(),
            "lastUsed": facts::time(session.last_used),
            "junieSessionId": id.map(|id| id.to_string()),
            "project": session.project.as_ref().map(|path| path.to_string_lossy()),
            "folder": session.dir.root().to_string_lossy(),
            "stateDir": state_dir.to_string_lossy(),
            "firstPrompt": summary.first_prompt,
            "turns": turns(&summary),
            "lastStatus": facts::last_status(&session.dir, &summary),
            "costUsd": summary.cost_usd,
            "costIsPartial": summary.cost_usd.is_some() && facts::cost_is_partial(&summary),
            "recoverable": summary.unconfirmed_id().is_some(),
        });
        format!("{}\n", secrets.scrub_strings(&entry))
    };
    sessions.iter().map(line).collect()
}

fn summary(session: &SessionInfo, secrets: &KnownSecrets) -> SessionSummary {
    let summary = session.dir.summary();
    summary
        .inspect_err(|error| facts::warn(error, secrets))
        .unwrap_or_default()
}

/// A session that has no count has had turns all the same.
fn turns(summary: &SessionSummary) -> Option<u64> {
    Some(summary.turns).filter(|turns| *turns > 0)
}
