//! What becomes of a key that nobody reads. If it may have been meant as a real one, it refuses.

use junie_protocol::Problem;
use serde_json::{Map, Value};

use crate::Error;
use crate::guards::is_guard;
use crate::sections::keys_at;

/// The warning for the unknown key at `path`, such as `sandbox.mdoe`.
///
/// `more_keys` are the paths of keys that the caller reads itself.
pub(crate) fn judge(prefix: &str, path: &str, more_keys: &[&str]) -> Result<Problem, Error> {
    let (section, key) = path.rsplit_once('.').unwrap_or(("", path));
    let full_path = format!("{prefix}{path}");
    let mut known = keys_at(section);
    known.extend(more_keys.iter().filter_map(|own| {
        let (own_section, own_key) = own.rsplit_once('.').unwrap_or(("", own));
        (own_section == section).then_some(own_key)
    }));
    let by_subject = || limit_by_subject(key).filter(|_| section == "limits");
    let top = path.split('.').next().unwrap_or_default();
    // `limits` has other tools' harmless keys too.
    let is_closed = !section.is_empty() && is_guard(top) && top != "limits";

    if let Some(meant) = likeliest(key, &known).or_else(by_subject) {
        Err(misspelt(&full_path, meant))
    } else if is_closed {
        let advice = format!("the keys there are `{}`", known.join("`, `"));
        Err(refusal(&full_path, &advice))
    } else if let Some(advice) = proper_place(section, key) {
        Err(refusal(&full_path, &advice))
    } else {
        Ok(unread(&full_path))
    }
}

pub(crate) fn misspelt(path: &str, meant: &str) -> Error {
    refusal(path, &format!("did you mean `{meant}`?"))
}

fn refusal(path: &str, advice: &str) -> Error {
    Error::invalid(format!(
        "the key `{path}` is unknown, so its setting would be lost; {advice}"
    ))
}

pub(crate) fn unread(path: &str) -> Problem {
    let next_step = match path.rsplit('.').next() {
        Some("permissionMode") => "pass `--permission-mode`",
        Some("permissions") => {
            "give these lists as the `permissions` of `start`, or write `policy.rules`"
        }
        Some("mcpServers") => "pass the file as `--mcp-config`",
        _ => "check its spelling",
    };
    Problem::warning(
        junie_codes::CONFIG_UNKNOWN_KEY,
        format!("the config key `{path}` is unknown and has no effect; {next_step}"),
    )
}

/// Where a real key belongs that has slipped into a section, or out of one.
fn proper_place(section: &str, key: &str) -> Option<String> {
    let mut top_keys = keys_at("").into_iter();
    if !section.is_empty() {
        return top_keys
            .any(|own| own == key)
            .then(|| format!("move it out of `{section}`"));
    }
    // Many formats have a `version` of their own.
    let owner = top_keys.find(|owner| key != "version" && keys_at(owner).contains(&key))?;
    Some(format!("put it under `{owner}`"))
}

/// Other tools have other names for the same limits, such as `maxBudgetUsd` and `timeout`.
fn limit_by_subject(key: &str) -> Option<&'static str> {
    let subjects = [
        (&["cost", "budget", "usd"][..], "maxSessionCostUsd"),
        (&["call", "tool"], "maxToolCalls"),
        (&["timeout", "timelimit"], "turnTimeout"),
    ];
    let key = plain(key);
    let is_named = |words: &[&str]| words.iter().any(|word| key.contains(word));
    let (_, limit) = subjects.into_iter().find(|(words, _)| is_named(words))?;
    Some(limit)
}

/// A section with nothing under it and one of its keys beside it has lost its indentation.
pub(crate) fn refuse_lost_indentation(keys: &Map<String, Value>) -> Result<(), Error> {
    for (section, _) in keys.iter().filter(|(_, value)| value.is_null()) {
        let mut own_keys = keys_at(section).into_iter().filter(|_| !section.is_empty());
        if let Some(key) = own_keys.find(|key| keys.contains_key(*key)) {
            return Err(Error::invalid(format!(
                "`{section}` is empty, so its settings would be lost; indent `{key}` under it"
            )));
        }
    }
    Ok(())
}

pub(crate) fn likeliest<'k>(key: &str, known: &[&'k str]) -> Option<&'k str> {
    let near = known.iter().copied().filter(|name| resembles(key, name));
    near.min_by_key(|name| strsim::osa_distance(&plain(key), &plain(name)))
}

/// Whether `key` is a slip of the hand for `name`, or another form of it such as its plural.
pub(crate) fn resembles(key: &str, name: &str) -> bool {
    let (key, name) = (plain(key), plain(name));
    if key.len().abs_diff(name.len()) > 6 {
        return false;
    }
    let is_slip = strsim::osa_distance(&key, &name) <= (name.len() / 3).clamp(1, 3);
    let stem = name.trim_end_matches(['y', 's']);
    let is_longer_form = stem.len() >= 5 && key.starts_with(stem);
    let is_shorter_form = key.len() >= 7 && name.starts_with(&key);
    is_slip || is_longer_form || is_shorter_form
}

fn plain(key: &str) -> String {
    let letters = key.chars().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}
