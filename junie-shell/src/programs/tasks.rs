//! What the name of a project's own task says, as in `npm run deploy:prod` or `make docker-push`.

use super::arguments::Arguments;
use crate::risk::Risk::{self, Live, Publish};
use crate::wildcard::is_listed;

/// Words with which a task only prepares or tries a release.
const REHEARSALS: &str = "test tests lint check verify validate dry dryrun local plan notes help";

/// The risk with the targets of `make` and its kind.
pub(super) fn of_targets(arguments: &Arguments<'_>) -> Option<Risk> {
    if arguments.has("-n --just-print") {
        return None;
    }
    arguments
        .operands()
        .find_map(|target| of_name(&target.text))
}

/// The risk with the script that `npm` or its kind runs, with or without `run`.
pub(super) fn of_script(arguments: &Arguments<'_>) -> Option<Risk> {
    let words: Vec<&str> = arguments
        .operands()
        .map(|word| word.text.as_str())
        .collect();
    let run = words
        .iter()
        .position(|word| is_listed("run run-script task", word));
    let position = match run {
        Some(run) => run + 1,
        None if words.first() == Some(&"workspace") => 2,
        None => 0,
    };
    of_name(words.get(position)?)
}

fn of_name(name: &str) -> Option<Risk> {
    // A file or a variable is no task.
    if name.contains(['.', '/', '=']) {
        return None;
    }
    let words: Vec<&str> = name.split([':', '-', '_']).collect();
    let has = |known: &str| words.iter().any(|word| is_listed(known, word));
    // `build:release` and `release-build` name a kind of build.
    let releases = words.first() == Some(&"release") && !has("build");
    let pushes = name == "push" || (has("push") && has("docker image images git tag tags"));
    if has(REHEARSALS) {
        None
    } else if has("deploy") {
        Some(Live)
    } else {
        (has("publish") || releases || pushes).then_some(Publish)
    }
}
