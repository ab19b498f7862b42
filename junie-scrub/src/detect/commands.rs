//! What stands in a value's place in a command without being one: an expansion or a pattern.

use crate::detect::names::is_one_of;
use crate::detect::values::has_digit_and_letter;

/// How far an expansion's end is looked for.
const MAX_EXPANSION: usize = 512;
pub(crate) const SCHEMES: &[&str] = &["basic", "bearer", "digest", "token", "apikey", "negotiate"];
/// Programs that print a secret.
#[rustfmt::skip]
const FETCHERS: &[&str] = &[
    "aws", "az", "bw", "cat", "curl", "doppler", "gcloud", "gh", "git", "gopass", "gpg", "kubectl",
    "op", "openssl", "pass", "printenv", "security", "vault",
];
/// How a regular expression, a format or a mask starts, and a password does not.
#[rustfmt::skip]
const PATTERN_STARTS: &[&str] = &[
    ".*", ".+", ".\\+", ".{", ".\\{", "[^", "[[:", "(?", "\\w", "\\S", "\\s", "\\d", "\\K", "\\1",
    "\\2", "%s", "%q", "%v", "***", "|", "\\|", "[REDACTED]", "REDACTED",
];

/// Whether `rest` starts with a value that the shell works out, such as `$(op read x)`,
/// `"$user:$pass"` or `Bearer ${TOKEN:?}`.
pub(crate) fn is_computed(rest: &str) -> bool {
    let rest = &rest[..rest.floor_char_boundary(MAX_EXPANSION)];
    let inside = rest.strip_prefix('"').or(rest.strip_prefix("\\\""));
    let mut rest = inside.unwrap_or(rest);
    if let Some((_, after)) = rest
        .split_once(' ')
        .filter(|(word, _)| is_one_of(word, SCHEMES))
    {
        rest = after.strip_prefix('"').unwrap_or(after);
    }
    let is_joint = |sign: char| ":/.-_@,".contains(sign) || (sign == ' ' && inside.is_some());
    while let Some(length) = expansion_length(rest) {
        let after = &rest[length..];
        rest = after.trim_start_matches(is_joint);
        let ends_word = |sign: char| sign.is_whitespace() || "\"';&|)}\\".contains(sign);
        let tail = &rest[..rest.find(ends_word).unwrap_or(rest.len())];
        let is_path = after.starts_with('/') && !has_digit_and_letter(tail);
        if tail.is_empty() || is_path || tail == "`" {
            return true;
        }
    }
    false
}

/// Whether `rest`, straight after `NAME=`, starts with a command in backticks.
pub(crate) fn is_substitution(rest: &str) -> bool {
    in_backticks(rest).is_some_and(|command| is_program(first_word(command)))
}

fn expansion_length(text: &str) -> Option<usize> {
    if let Some(command) = in_backticks(text) {
        // Markdown and JavaScript put plain values in backticks too.
        let has_syntax = command.contains(' ') && command.contains(['/', '$', '|', '<']);
        let program = first_word(command);
        let runs = has_syntax || command.contains(" -") || program.starts_with("./");
        let is_command = is_program(program) && (runs || FETCHERS.contains(&program));
        return is_command.then_some(command.len() + 2);
    }
    let rest = text.strip_prefix('$')?;
    let length = match rest.as_bytes() {
        [b'(', ..] => balanced_length(rest, b'(', b')')?,
        [b'{', ..] => {
            balanced_length(rest, b'{', b'}').filter(|&end| !has_default(&rest[..end]))?
        }
        [b'1'..=b'9' | b'@' | b'*', next @ ..] if next.first() != Some(&b'$') => 1,
        _ => variable_length(rest)?,
    };
    Some(length + 1)
}

/// `${TOKEN:-abc}` may hold the real thing, and `${TOKEN:-}` and `${TOKEN:-$OTHER}` do not.
fn has_default(expansion: &str) -> bool {
    let after_name = expansion[1..].trim_start_matches(is_name_character);
    let default = after_name
        .trim_start_matches(':')
        .strip_prefix(['-', '=', '+']);
    default.is_some_and(|default| !default.trim_start_matches('"').starts_with(['}', '$']))
}

/// `$TOKEN`, `$api_key` and `$env:Token` are variables, and `$uperS3cret` is a password.
fn variable_length(text: &str) -> Option<usize> {
    let scoped = text.strip_prefix("env:");
    let after = scoped.unwrap_or(text).trim_start_matches(is_name_character);
    let name = &text[..text.len() - after.len()];
    let is_upper = !name.contains(char::is_lowercase);
    let is_lower = !name.contains(|sign: char| sign.is_uppercase() || sign.is_ascii_digit());
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit());
    (is_name && (scoped.is_some() || is_upper || is_lower)).then_some(name.len())
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn balanced_length(text: &str, open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    let last = text.bytes().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    });
    Some(last? + 1)
}

fn in_backticks(text: &str) -> Option<&str> {
    let inside = text[..text.floor_char_boundary(MAX_EXPANSION)].strip_prefix('`')?;
    Some(inside.split_once('`')?.0.trim_end_matches('\\'))
}

fn first_word(command: &str) -> &str {
    command.split_whitespace().next().unwrap_or_default()
}

/// A digit may end a name, as in `python3 x`, but `hunter22` is no program.
fn is_program(word: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || b"_-./~<".contains(&byte);
    let has_folder = word.starts_with(['.', '/', '~', '$']) && word.contains('/');
    let is_versioned = ["python3", "base64", "oauth2l", "sha256sum"].contains(&word);
    !word.is_empty() && (word.bytes().all(is_allowed) || has_folder || is_versioned)
}

/// Whether `value` is what a command looks for or fills in, such as `[0-9a-z]{40}` or `%s`.
pub(crate) fn is_pattern(value: &str) -> bool {
    let start = value
        .trim_start_matches("\\(")
        .trim_start_matches(['(', '^']);
    let starts_as_one = |text: &str| PATTERN_STARTS.iter().any(|known| text.starts_with(known));
    let has_range = |class: &str| {
        ["a-z", "A-Z", "0-9", "a-f", "A-F"]
            .iter()
            .any(|range| class.contains(range))
    };
    let mut classes = value
        .split('[')
        .skip(1)
        .filter_map(|rest| rest.split(']').next());
    let is_marked = starts_as_one(value)
        || starts_as_one(start)
        || value.ends_with(".*")
        || value.ends_with(".+")
        || classes.any(has_range);
    (is_marked && !has_literal_digit(value)) || matches!(value, "." | ">" | ">>")
}

/// Digits in a pattern are in a class or a count, or name a group.
fn has_literal_digit(pattern: &str) -> bool {
    let (mut is_inside, mut previous) = (false, 0);
    pattern.bytes().any(|byte| {
        match byte {
            b'[' | b'{' => is_inside = true,
            b']' | b'}' => is_inside = false,
            _ => {}
        }
        let is_literal = byte.is_ascii_digit() && !is_inside && previous != b'\\';
        previous = byte;
        is_literal
    })
}
