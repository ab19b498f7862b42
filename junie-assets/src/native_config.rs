//! Junie's own config file: the user's `configContent`, made safe, with our hooks.

use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrubber};
use serde_json::{Map, Value};

use crate::error::Error;
use crate::request::Staging;

pub(crate) fn compose(
    staging: &Staging,
    hooks: &Map<String, Value>,
    secrets: &KnownSecrets,
) -> Result<(Value, Vec<Problem>), Error> {
    let scrubbed = Scrubber::new(secrets.clone())
        .scrub_value(&staging.config_content.clone().into())
        .map_err(|_| Error::ConfigTooComplex)?;
    let mut warnings = Vec::new();
    if !scrubbed.report.is_empty() {
        let places: Vec<&str> = scrubbed
            .report
            .iter()
            .take(5)
            .map(|removal| removal.pointer.as_str())
            .collect();
        let message = format!(
            "`configContent` has what looks like a credential at {}, which was removed; give keys in environment variables",
            places.join(", ")
        );
        warnings.push(Problem::warning(
            junie_codes::CONFIG_SECRET_REMOVED,
            message,
        ));
    }

    let mut config = match scrubbed.output {
        Value::Object(config) => config,
        _ => Map::new(),
    };
    config.retain(|key, _| {
        let is_owned = is_owned(key, &staging.settings_in_flags);
        if is_owned {
            let message =
                format!("`configContent.{key}` is ignored, because the adapter sets it; remove it");
            warnings.push(Problem::warning(junie_codes::CONFIG_KEY_DROPPED, message));
        }
        !is_owned
    });
    if !hooks.is_empty() {
        let hooks = ours_first(hooks, config.get("hooks"));
        config.insert("hooks".to_owned(), hooks.into());
    }
    Ok((config.into(), warnings))
}

fn is_owned(key: &str, settings_in_flags: &[&str]) -> bool {
    let key = key.trim().to_ascii_lowercase().replace('_', "-");
    key.ends_with("-location")
        || key.ends_with("-locations")
        || ["brave", "auto-update"].contains(&key.as_str())
        || settings_in_flags.contains(&key.as_str())
}

/// What is not a list of groups is left out, since Junie might then load no hook at all.
fn ours_first(ours: &Map<String, Value>, theirs: Option<&Value>) -> Map<String, Value> {
    let mut hooks = ours.clone();
    for (event, groups) in theirs.and_then(Value::as_object).into_iter().flatten() {
        let groups = groups
            .as_array()
            .into_iter()
            .flatten()
            .filter(|group| group["hooks"].is_array());
        if let Value::Array(merged) = hooks.entry(event).or_insert(Value::Array(Vec::new())) {
            merged.extend(groups.cloned());
        }
    }
    hooks
}
