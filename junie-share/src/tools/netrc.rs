//! `.netrc`, where Go and pip look for logins. It is never shared.

use crate::home::Entry;
use crate::plan::Plan;

/// Warns of its logins for the hosts that the settings of `tools` name.
pub(super) fn warn(plan: &mut Plan<'_>, tools: &[&str], way_in: &str) {
    let file = plan.user.path_or("NETRC", ".netrc");
    let Some(text) = plan.text(&file) else {
        return;
    };
    plan.shared.sources.retain(|source| *source != file);
    let words: Vec<_> = text.split_whitespace().collect();
    for pair in words.windows(2).filter(|pair| pair[0] == "machine") {
        if is_named(plan, tools, pair[1]) {
            plan.leave_out(pair[1]);
        }
    }
    plan.report(&file, way_in);
}

/// A tool's files and variables have its name in theirs.
fn is_named(plan: &Plan<'_>, tools: &[&str], host: &str) -> bool {
    let is_own = |name: &str| {
        let name = name.to_ascii_lowercase();
        tools.iter().any(|tool| name.contains(tool))
    };
    let files = plan
        .shared
        .entries
        .iter()
        .filter_map(|(place, entry)| match entry {
            Entry::File(content) if is_own(&place.to_string_lossy()) => {
                str::from_utf8(content).ok()
            }
            _ => None,
        });
    let variables = plan.shared.variables.iter();
    let variables = variables.filter_map(|(name, value)| is_own(name).then_some(&**value));
    files.chain(variables).any(|text| text.contains(host))
}
