//! Judges a value that stands under a credential's name.

use crate::MARKER;
use crate::detect::lookalikes::{is_location, is_version_range, starts_as_location};
use crate::detect::names::{Sensitivity, is_one_of};

/// Words that choose a way of signing in, or name a type.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "true", "false", "null", "none", "yes", "no", "on", "off", "auto", "default", "required",
    "optional", "enabled", "disabled", "basic", "bearer", "digest", "oauth", "oauth2", "oidc",
    "saml", "jwt", "token", "apikey", "api-key", "api_key", "env", "keychain", "include", "omit",
    "same-origin", "inherit", "read", "write", "string", "number", "boolean", "latest",
];

pub(crate) fn is_secret_text(value: &str, sensitivity: Sensitivity) -> bool {
    let value = value.trim();
    let is_version = is_version_range(value, sensitivity == Sensitivity::Certain);
    if is_stand_in(value) || is_one_of(value, SETTINGS) || is_version {
        return false;
    }
    match sensitivity {
        Sensitivity::Possible => looks_random(value),
        Sensitivity::Ambiguous => {
            let is_folder = value.starts_with('/') || value.get(1..3) == Some(":\\");
            has_digit_and_letter(value)
                && !value.contains(' ')
                && !is_folder
                && !starts_as_location(value)
        }
        _ if value.bytes().all(|byte| byte.is_ascii_digit()) => {
            is_secret_number(value, sensitivity)
        }
        Sensitivity::Likely => !is_location(value) && !is_prose(value),
        Sensitivity::Certain => !is_location(value),
    }
}

pub(crate) fn is_secret_number(spelling: &str, sensitivity: Sensitivity) -> bool {
    match sensitivity {
        Sensitivity::Possible | Sensitivity::Ambiguous => false,
        Sensitivity::Likely => spelling.len() >= 8 && spelling.bytes().all(|b| b.is_ascii_digit()),
        Sensitivity::Certain => true,
    }
}

/// Empty, already removed, or a reference such as `${TOKEN}`, `$TOKEN` or `<your key>`.
pub(crate) fn is_stand_in(value: &str) -> bool {
    let value = value.strip_prefix("Bearer ").unwrap_or(value);
    let is_variable = |name: &str| {
        let is_allowed =
            |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_';
        name.starts_with(|first: char| !first.is_ascii_digit()) && name.bytes().all(is_allowed)
    };
    let inside = |open, close| value.strip_prefix(open)?.strip_suffix(close);
    let brackets = [("${", "}"), ("{", "}"), ("<", ">"), ("$(", ")")];
    // A default, as in `${TOKEN:-abc}`, or JSON may hold the real thing.
    let is_reference = |inner: &str| {
        !inner.contains(":-")
            && !inner.contains('"')
            && (value.starts_with('$') || kind_changes(inner) < 6 || !has_digit_and_letter(inner))
    };

    value.bytes().all(|byte| byte == b'*')
        || value == MARKER
        || brackets
            .into_iter()
            .any(|(open, close)| inside(open, close).is_some_and(is_reference))
        || value
            .strip_prefix('$')
            .or_else(|| inside("%", "%"))
            .is_some_and(is_variable)
}

/// One long word that mixes kinds of characters more than names and hashes of words do.
pub(crate) fn looks_random(value: &str) -> bool {
    value.len() >= 16
        && !value.contains(char::is_whitespace)
        && value.contains(|character: char| character.is_ascii_digit())
        && !starts_as_location(value)
        && kind_changes(value) >= 4
}

pub(crate) fn has_digit_and_letter(value: &str) -> bool {
    value.len() >= 6
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(char::is_alphabetic)
}

/// How often a digit, a small letter or a capital follows one of another kind.
fn kind_changes(value: &str) -> usize {
    let kind = |byte: u8| match byte {
        b'0'..=b'9' => Some(0),
        b'a'..=b'z' => Some(1),
        b'A'..=b'Z' => Some(2),
        _ => None,
    };
    let differs = |pair: &&[u8]| matches!((kind(pair[0]), kind(pair[1])), (Some(left), Some(right)) if left != right);
    value.as_bytes().windows(2).filter(differs).count()
}

/// Three or more words, none of which could be a token.
fn is_prose(value: &str) -> bool {
    let is_path = |word: &str| word.contains('/') && !looks_random(word);
    let is_word = |word: &str| (word.len() < 16 || is_path(word)) && !word.contains('=');
    value.split_whitespace().count() >= 3 && value.split_whitespace().all(is_word)
}
