//! The patterns in which the tables name a use of a program.
//!
//! | Term | Holds when |
//! |---|---|
//! | `a\|b*` | The next operand is one of these |
//! | `..` | Always; it skips any number of operands, and a word must follow |
//! | `$` | No operand is left |
//! | `-a\|--all` | One of these options is given, anywhere |
//! | `-X=a\|b` | The option is given with one of these values |
//! | `!term` | The option is not given, or no operand is one of these |
//!
//! The empty pattern always holds.

use super::arguments::Arguments;
use crate::wildcard::matches;

/// Which way a doubt is settled.
#[derive(Clone, Copy)]
pub(super) enum Doubt<'k> {
    /// For a pattern that objects. Options other than these known ones may have a value.
    Holds(&'k str),
    /// For a pattern that permits.
    Fails,
}

pub(super) fn holds(pattern: &str, arguments: &Arguments<'_>, doubt: Doubt<'_>) -> bool {
    let mut words = Vec::new();
    let is_wide = matches!(doubt, Doubt::Holds(_));
    for term in pattern.split_ascii_whitespace() {
        let is_met = match term.strip_prefix('!') {
            Some(option) if option.starts_with('-') => !has_option(option, arguments, !is_wide),
            Some(word) => !arguments
                .operands()
                .any(|operand| is_one_of(word, &operand.text)),
            None if term.starts_with('-') => has_option(term, arguments, is_wide),
            None => {
                words.push(term);
                true
            }
        };
        if !is_met {
            return false;
        }
    }
    lead(&words, arguments, 0, doubt)
}

/// Whether the pattern starts with a subcommand.
pub(super) fn names_subcommand(pattern: &str) -> bool {
    pattern.starts_with(|first: char| first.is_ascii_alphabetic())
}

fn is_one_of(alternatives: &str, text: &str) -> bool {
    alternatives.split('|').any(|word| matches(word, text))
}

fn has_option(term: &str, arguments: &Arguments<'_>, is_wide: bool) -> bool {
    match term.split_once('=') {
        Some((names, values)) => arguments
            .values(names)
            .any(|value| is_one_of(values, &value.text)),
        None if is_wide => arguments.may_have(term),
        None => arguments.has(term),
    }
}

fn lead(words: &[&str], arguments: &Arguments<'_>, from: usize, doubt: Doubt<'_>) -> bool {
    let count = arguments.positions.len();
    let (word, rest) = match words {
        [] => return true,
        ["$", ..] => return from >= count,
        ["..", word, rest @ ..] => {
            return arguments
                .operands()
                .enumerate()
                .skip(from)
                .any(|(number, operand)| {
                    is_one_of(word, &operand.text) && lead(rest, arguments, number + 1, doubt)
                });
        }
        [word, rest @ ..] => (word, rest),
    };
    for (number, operand) in
        (from..count).filter_map(|number| Some((number, arguments.operand(number)?)))
    {
        if is_one_of(word, &operand.text) {
            return lead(rest, arguments, number + 1, doubt);
        }
        if !matches!(doubt, Doubt::Holds(known) if arguments.may_be_a_value(number, known)) {
            break;
        }
    }
    false
}
