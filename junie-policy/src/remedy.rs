//! What a person can change so that a call which was stopped will run.

use junie_shell::{Action, CommandPattern, Location, Risk};
use serde_json::json;

use crate::places::Places;
use crate::settings::Preset;
use crate::verdict::{Source, Verdict};

/// A longer command makes no rule that anyone would want to paste.
const MOST_RULE_BYTES: usize = 120;
const MOST_REMEDIES: usize = 5;

pub(crate) const ADD_DIR: &str = "--add-dir DIR, or `sandbox.write` in the config";

pub(crate) fn of_source(source: &Source) -> Option<String> {
    let remedy = match source {
        Source::Rule { position } => {
            return Some(format!("a change to rule {position} of `policy.rules`"));
        }
        Source::List { entry, .. } => {
            return Some(format!("removing `{entry}` from `permissions`"));
        }
        Source::Preset {
            preset: Preset::Guarded | Preset::None,
        } => "--preset none",
        Source::Preset {
            preset: Preset::ReadOnly,
        } => "--preset guarded",
        Source::Default => "an `allow` rule in `policy.rules`",
        Source::Sandbox => ADD_DIR,
        Source::PlanMode => "--permission-mode default",
        Source::ToolList => "a change to the list of tools",
        Source::Limit => "a higher --max-tool-calls",
        Source::Command => "a change to `policy.command`",
        Source::Handler | Source::Person | Source::Gate => return None,
    };
    Some(remedy.to_owned())
}

/// The narrowest thing that lets this action past the preset or the default.
pub(crate) fn of_action(action: &Action, risk: Option<Risk>, places: &Places) -> Option<String> {
    if risk == Some(Risk::Outside) && action.risk.is_none() {
        return Some(ADD_DIR.to_owned());
    }
    let (key, value) = match (&action.command, &action.files[..]) {
        (Some(_), _) => ("run", leading_words(action)?),
        (None, [file]) => ("path", glob_for(&file.location, places)?),
        _ => return None,
    };
    (value.len() <= MOST_RULE_BYTES)
        .then(|| format!("the rule {{{key}: {}, decision: allow}}", json!(value)))
}

/// A line runs only if each of its commands does, so its remedy names those of the first few.
pub(crate) fn cover_each_part(verdict: &mut Verdict) {
    let rulings = verdict
        .ruling
        .iter()
        .chain(verdict.findings.iter().flat_map(|part| &part.ruling));
    let mut remedies: Vec<String> = Vec::new();
    for remedy in rulings.flat_map(|ruling| &ruling.remedy) {
        if remedies.len() < MOST_REMEDIES && !remedies.contains(remedy) {
            remedies.push(remedy.clone());
        }
    }
    if let Some(ruling) = verdict.ruling.as_mut().filter(|_| !remedies.is_empty()) {
        ruling.remedy = Some(remedies.join(", and "));
    }
}

fn leading_words(action: &Action) -> Option<String> {
    let words = action.text.trim_end_matches(" 2>&1");
    let pattern = CommandPattern::parse(words).ok()?;
    let is_exact = !words.contains('*') && !action.extras.has_output_file;
    (is_exact && pattern.covers(action, false)).then(|| words.to_owned())
}

fn glob_for(file: &Location, places: &Places) -> Option<String> {
    let glob = match file.below(&places.project) {
        Some(path) => format!("./{path}"),
        None => file.to_path().display().to_string(),
    };
    (file.path.is_known() && !glob.ends_with('/') && !glob.contains(['*', '?', '[', '{']))
        .then_some(glob)
}
