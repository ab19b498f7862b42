//! The facts of a session, as its commands word them.

use std::slice;
use std::time::{Duration, SystemTime};

use junie_protocol::Problem;
use junie_scrub::KnownSecrets;
use junie_store::{SessionSettings, SessionSummary, StoredSession};
use serde_json::Value;

use crate::cli::flag_of;
use crate::view::shell_words::flag;
use crate::view::text::{dollars, first_line, printable};
use crate::view::{problem_line, say};

/// The end of the year 9999, after which a time has no such spelling.
const LAST_TIME: Duration = Duration::from_secs(253_402_300_799);

pub(super) fn time(time: SystemTime) -> String {
    let time = time.clamp(SystemTime::UNIX_EPOCH, SystemTime::UNIX_EPOCH + LAST_TIME);
    humantime::format_rfc3339_seconds(time).to_string()
}

pub(super) fn epoch_time(millis: u64) -> String {
    time(SystemTime::UNIX_EPOCH + Duration::from_millis(millis).min(LAST_TIME))
}

/// How the last turn stands, unless none was counted.
pub(super) fn last_status(
    session: &StoredSession,
    summary: &SessionSummary,
) -> Option<&'static str> {
    match summary.last_status {
        Some(status) => Some(status.as_str()),
        None if summary.turns == 0 => None,
        None if session.is_running() => Some("running"),
        None => Some("killed"),
    }
}

/// The known cost, with `+` if some turn's is unknown.
pub(super) fn cost(summary: &SessionSummary) -> Option<String> {
    let more = if cost_is_partial(summary) { "+" } else { "" };
    Some(format!("{}{more}", dollars(summary.cost_usd?)))
}

pub(super) fn cost_is_partial(summary: &SessionSummary) -> bool {
    summary.totals_lost || summary.priced_turns < summary.turns
}

/// The settings as the flags that would give them.
pub(super) fn remembered_flags(settings: &SessionSettings) -> Vec<String> {
    let mut flags = Vec::new();
    for (key, value) in &settings.keys {
        let name = flag_of(key).unwrap_or(key);
        for item in value
            .as_array()
            .map_or(slice::from_ref(value), Vec::as_slice)
        {
            flags.push(match item {
                Value::Bool(_) => format!("--{name}"),
                Value::String(text) => flag(name, text),
                other => flag(name, &other.to_string()),
            });
        }
    }
    // The profiles are among the keys.
    let files = settings
        .files()
        .filter(|(name, _)| *name != "model-profile");
    flags.extend(files.map(|(name, file)| flag(name, &file.to_string_lossy())));
    flags.extend(
        settings
            .permission_mode
            .map(|mode| flag("permission-mode", mode.as_str())),
    );
    flags.extend(
        settings
            .no_user_config
            .then(|| "--no-user-config".to_owned()),
    );
    if !settings.junie_options.is_empty() {
        flags.push(format!("-- {}", settings.junie_options.join(" ")));
    }
    flags
}

/// Stored text as one line that is safe for a terminal.
pub(super) fn line(text: &str, secrets: &KnownSecrets) -> String {
    first_line(&printable(text, secrets))
}

/// Tells of an error that the command carries on after.
pub(super) fn warn(error: &junie_store::Error, secrets: &KnownSecrets) {
    let warning = Problem::warning(error.code(), error.to_string());
    say(&problem_line(&warning, secrets));
}
