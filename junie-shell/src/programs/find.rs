//! `find` and `fd`, whose arguments are an expression rather than options.

use super::arguments::Arguments;
use super::program::{Files, used};
use crate::arg::{Arg, Origin, UNKNOWN};
use crate::file_use::Access;
use crate::wildcard::is_listed;

const RUNNERS: &str = "-exec -execdir -ok -okdir";
const WRITERS: &str = "-fprint -fprint0 -fprintf -fls";
/// Past this many, roots and names are not paired.
const MOST_PAIRS: usize = 64;

fn split(args: &[Arg]) -> (&[Arg], &[Arg]) {
    let options = args
        .iter()
        .take_while(|arg| is_listed("-H -L -P -E -x -s -O1 -O2 -O3 --", &arg.text))
        .count();
    let args = &args[options..];
    args.split_at(
        args.iter()
            .take_while(|arg| !arg.text.starts_with(['-', '(', '!']))
            .count(),
    )
}

/// The names that one of the expression's alternatives requires, if each of them has one.
fn required_names(expression: &[Arg]) -> Option<Vec<&str>> {
    let alternatives = expression.split(|arg| is_listed("-o -or ,", &arg.text));
    let searched =
        alternatives.filter(|tests| tests.last().is_none_or(|last| last.text != "-prune"));
    let names: Option<Vec<&str>> = searched.map(required_name).collect();
    names.filter(|names| !names.is_empty())
}

fn required_name(tests: &[Arg]) -> Option<&str> {
    let ends_search =
        |arg: &Arg| is_listed("! -not -delete", &arg.text) || is_listed(RUNNERS, &arg.text);
    let mut pairs = tests.windows(2).take_while(|pair| !ends_search(&pair[0]));
    pairs
        .find(|pair| is_listed("-name -iname", &pair[0].text))
        .map(|pair| pair[1].text.as_str())
}

/// Patterns for the paths that it finds.
pub(super) fn found(args: &[Arg]) -> Vec<Arg> {
    let (roots, expression) = split(args);
    let here = [Arg::literal(".")];
    let roots = if roots.is_empty() { &here } else { roots };
    let is_short = |names: &Vec<&str>| names.len() * roots.len() <= MOST_PAIRS;
    let names = required_names(expression)
        .filter(is_short)
        .unwrap_or_else(|| vec![""]);
    let pair = |root: &Arg, name: &str| Arg {
        text: format!("{}/{UNKNOWN}/{name}", root.text),
        origin: root.origin.max(Origin::Listing),
        is_pattern: true,
    };
    roots
        .iter()
        .flat_map(|root| names.iter().map(move |name| pair(root, name)))
        .collect()
}

pub(super) fn files(arguments: &Arguments<'_>) -> Files {
    let (roots, expression) = split(arguments.all);
    let mut files = used(roots, Access::Look);
    let has = |test: &str| expression.iter().any(|arg| arg.text == test);
    if has("-delete") {
        // Empty files and folders hold no work.
        let only_empty = has("-empty") && !["-o", "-or", "!", "-not"].into_iter().any(has);
        let access = if only_empty {
            Access::Write
        } else {
            Access::DeleteTree
        };
        files.extend(used(&found(arguments.all), access));
    }
    let outputs = expression
        .windows(2)
        .filter(|pair| is_listed(WRITERS, &pair[0].text));
    files.extend(used(outputs.map(|pair| &pair[1]), Access::Write));
    files
}

/// The commands that it runs, with `{}` still in them.
pub(super) fn commands(args: &[Arg]) -> Vec<&[Arg]> {
    let (mut commands, mut rest) = (Vec::new(), args);
    while let Some(start) = rest.iter().position(|arg| is_listed(RUNNERS, &arg.text)) {
        let words = &rest[start + 1..];
        let is_end = |at: &usize| {
            words[*at].text == ";"
                || (words[*at].text == "+" && *at > 0 && words[at - 1].text == "{}")
        };
        let (command, later) = words.split_at((0..words.len()).find(is_end).unwrap_or(words.len()));
        commands.push(command);
        rest = later;
    }
    commands
}
