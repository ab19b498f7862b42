//! Secrets that follow a flag: `--api-key VALUE` and `-u user:password`.

use crate::decode::encoding::{MAX_FINDINGS, Span};
use crate::detect::commands::{is_computed, is_pattern};
use crate::detect::names::{Sensitivity, sensitivity};
use crate::detect::values::{has_digit_and_letter, is_secret_text, looks_random};
use crate::detect::words::{bare_word, is_name_byte, quoted};

/// What follows a flag that is being talked about.
#[rustfmt::skip]
const PROSE: &[&str] = &[
    "to", "flag", "option", "argument", "parameter", "or", "and", "is", "for", "with", "if", "when", "instead",
];

pub(crate) fn find(text: &str) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    if !text.contains('-') {
        return found;
    }
    let mut end = 0;
    for word in text.split_inclusive([' ', '\t', '\n']) {
        end += word.len();
        let flag = word.trim_end();
        let is_measured = found.last().is_some_and(|span| span.end >= end);
        if is_measured
            || word.ends_with('\n')
            || !(takes_login(flag) || flag_sensitivity(flag).is_some())
        {
            continue;
        }
        let start = text.len() - after_gap(&text[end..]).len();
        if found.len() > MAX_FINDINGS || is_computed(&text[start..]) {
            continue;
        }
        let span =
            quoted(text, start).unwrap_or_else(|| start..start + bare_word(&text[start..]).len());
        let secret = secret_after(flag, &text[span.clone()]);
        found.extend(secret.map(|secret| span.end - secret.len()..span.end));
    }
    found
}

/// How sensitive `value` is, if it is the value of `flag` in a list of arguments.
pub(crate) fn announced(flag: &str, value: &str) -> Option<Sensitivity> {
    if takes_login(flag) {
        return secret_after(flag, value).map(|_| Sensitivity::Certain);
    }
    flag_sensitivity(flag).filter(|_| !is_flag(value))
}

/// The end of `value` that is secret.
fn secret_after<'v>(flag: &str, value: &'v str) -> Option<&'v str> {
    if takes_login(flag) {
        let (_, password) = value.split_once(':')?;
        let is_literal = !password.starts_with("//") && !is_computed(password);
        return (has_digit_and_letter(password) && is_literal).then_some(password);
    }
    let is_value = !is_flag(value) && !PROSE.contains(&value.trim_end_matches('.'));
    // Docker's `--secret id=npm,src=.npmrc` says where one is.
    let is_literal = !is_pattern(value) && !value.starts_with("id=");
    (is_value && is_literal && is_secret_text(value, flag_sensitivity(flag)?)).then_some(value)
}

fn flag_sensitivity(word: &str) -> Option<Sensitivity> {
    let name = word
        .strip_prefix('-')
        .filter(|_| !word.starts_with("--no-"))?;
    sensitivity(Some(name).filter(|name| name.bytes().all(is_name_byte))?)
}

fn takes_login(flag: &str) -> bool {
    flag == "-u" || flag == "--user"
}

/// One token in 64 starts with a hyphen.
fn is_flag(word: &str) -> bool {
    word.starts_with("--") || (word.starts_with('-') && !looks_random(word))
}

/// Past blanks, and a shell's line continuation.
fn after_gap(text: &str) -> &str {
    let rest = text.trim_start_matches([' ', '\t']);
    let continued = rest
        .strip_prefix("\\\n")
        .or_else(|| rest.strip_prefix("\\\r\n"));
    continued.map_or(rest, str::trim_start)
}
