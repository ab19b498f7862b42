//! What becomes of a key that nobody reads. If it may have been meant as a guard, it refuses.

use junie_hooks::PolicyConfig;
use junie_policy::Rule;
use junie_protocol::Problem;
use schemars::JsonSchema;
use serde_json::{Map, Value};

use crate::Error;
use crate::keys::Config;
use crate::limits::Limits;
use crate::sandbox::SandboxConfig;

/// The warning for the unknown key at `path`, such as `sandbox.mdoe`. `policy` refuses its own, but for those of a rule.
///
/// `more_guards` are the paths of guards that the caller reads itself.
pub(crate) fn judge(prefix: &str, path: &str, more_guards: &[&str]) -> Result<Problem, Error> {
    let (section, key) = path.rsplit_once('.').unwrap_or(("", path));
    let advice = match section.split('.').collect::<Vec<_>>()[..] {
        [""] => misspelt_guard(key, more_guards).or_else(|| misplaced_key(key)),
        ["policy", ..] => Some(correction(key, &keys_of::<Rule>())),
        ["sandbox", ..] => Some(correction(key, &keys_of::<SandboxConfig>())),
        ["limits"] => likeliest(key, &keys_of::<Limits>())
            .or_else(|| limit_by_subject(key))
            .map(did_you_mean),
        _ => likeliest(path, more_guards).map(did_you_mean),
    };
    match advice {
        Some(advice) => Err(Error::invalid(format!(
            "the key `{prefix}{path}` is unknown, so a guard would be off; {advice}"
        ))),
        None => Ok(Problem::warning(
            junie_codes::CONFIG_UNKNOWN_KEY,
            format!(
                "the config key `{prefix}{path}` is unknown and has no effect; {}",
                next_step(path)
            ),
        )),
    }
}

fn next_step(path: &str) -> &'static str {
    match path {
        "permissionMode" => "pass `--permission-mode`",
        "permissions" => "only One Works applies those lists, so write `policy.rules`",
        "mcpServers" => "pass the file as `--mcp-config`",
        _ => "check its spelling",
    }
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

/// A guard with nothing under it and one of its keys beside it has lost its indentation.
pub(crate) fn refuse_lost_indentation(keys: &Map<String, Value>) -> Result<(), Error> {
    let sections = [
        ("policy", keys_of::<PolicyConfig>()),
        ("sandbox", keys_of::<SandboxConfig>()),
        ("limits", keys_of::<Limits>()),
    ];
    for (section, own_keys) in sections {
        let stray = own_keys.iter().find(|key| keys.contains_key(*key));
        if let (Some(Value::Null), Some(key)) = (keys.get(section), stray) {
            return Err(Error::invalid(format!(
                "`{section}` is empty, so a guard would be off; indent `{key}` under it"
            )));
        }
    }
    Ok(())
}

fn misspelt_guard(key: &str, more_guards: &[&str]) -> Option<String> {
    likeliest(key, &[Config::GUARDS, more_guards].concat()).map(did_you_mean)
}

/// A guard's own key, such as `preset`, that has slipped out of its section.
fn misplaced_key(key: &str) -> Option<String> {
    let sections = [
        ("policy", &["preset", "rules", "onAsk"][..]),
        ("limits", &["maxToolCalls", "maxSessionCostUsd"]),
        ("sandbox", &["hide"]),
    ];
    let (section, _) = sections.iter().find(|(_, keys)| keys.contains(&key))?;
    Some(format!("put it under `{section}`"))
}

fn correction(key: &str, known: &[String]) -> String {
    likeliest(key, known).map_or_else(
        || format!("the keys there are `{}`", known.join("`, `")),
        did_you_mean,
    )
}

fn did_you_mean(key: &str) -> String {
    format!("did you mean `{key}`?")
}

fn likeliest<'k>(key: &str, known: &'k [impl AsRef<str>]) -> Option<&'k str> {
    let near = known
        .iter()
        .map(AsRef::as_ref)
        .filter(|name| resembles(key, name));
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

/// The keys of a section, in the order of their declaration.
fn keys_of<Section: JsonSchema>() -> Vec<String> {
    let schema = schemars::schema_for!(Section);
    let properties = schema.get("properties").and_then(Value::as_object);
    properties
        .into_iter()
        .flat_map(Map::keys)
        .cloned()
        .collect()
}
