//! Judges a key, variable or flag by the words in its name.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Of a longer name only this much of the end is normalized or remembered.
pub(crate) const MAX_NAME: usize = 1024;

/// What a name says about its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sensitivity {
    /// As often a setting as a secret, such as `key` or `tokens`. The value decides.
    Possible,
    /// A password or something else, such as `pwd`. A value with a digit and a letter is secret.
    Ambiguous,
    /// Text is secret, but numbers and the settings below it are not, such as `auth`.
    Likely,
    /// Everything is secret, such as `password`.
    Certain,
}

/// Endings that count even when no case change or punctuation sets them off, as in `PGPASSWORD`.
#[rustfmt::skip]
const CERTAIN_ENDINGS: &[&str] = &[
    "password", "passwords", "passwd", "passphrase", "passcode", "secret", "secrets", "credential",
    "credentials", "apikey", "apikeys", "secretkey", "accesskey", "privatekey", "storepass", "keypass",
];
#[rustfmt::skip]
const LIKELY_WORDS: &[&str] = &[
    "auth", "oauth", "authorization", "authentication", "cookie", "cookies", "bearer", "jwt",
    "creds", "psk",
];
#[rustfmt::skip]
const POSSIBLE_WORDS: &[&str] = &[
    "key", "keys", "tokens", "pat",
];
/// Words that make `key` a credential.
#[rustfmt::skip]
const SECRET_KEY_KINDS: &[&str] = &[
    "api", "access", "secret", "private", "signing", "encryption", "license", "licence",
    "auth", "master", "session", "client", "account", "subscription", "consumer", "app",
    "application", "service", "ssh", "deploy", "admin", "shared", "hmac",
];
/// Words that make `key` harmless.
#[rustfmt::skip]
const PLAIN_KEY_KINDS: &[&str] = &[
    "public", "pub", "cache", "sort", "primary", "foreign", "partition", "idempotency",
    "project", "row", "object", "translation", "storage",
];
/// Words that make `token` a unit of text.
#[rustfmt::skip]
const PLAIN_TOKEN_KINDS: &[&str] = &[
    "max", "min", "per", "bos", "eos", "pad", "unk", "sep",
    "cls", "mask", "stop", "start", "end",
];
/// Trailing words that only say which form or which copy.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "value", "base", "b", "hex", "pem", "data", "raw", "string",
    "str", "header", "prod", "production", "dev", "staging", "test", "old",
    "new", "encoded", "plain", "plaintext",
];
/// Keys that describe a credential or say where it goes, without being it.
#[rustfmt::skip]
const DESCRIPTIVE_WORDS: &[&str] = &[
    "type", "types", "kind", "description", "title", "format", "pattern", "ref",
    "enum", "required", "comment", "label", "name", "user", "username", "email",
    "id", "provider", "model", "models", "region", "endpoint", "url", "uri",
    "host", "method", "mode", "scheme", "scope", "scopes", "env", "var",
    "variable", "file", "path", "source", "version", "resolved", "integrity", "enabled",
    "port", "timeout", "profile", "command", "cwd",
];

/// Whether a variable or flag of this name probably holds a credential.
///
/// ```
/// use junie_scrub::is_credential_name;
///
/// assert!(is_credential_name("AWS_SECRET_ACCESS_KEY") && is_credential_name("PGPASSWORD"));
/// assert!(!is_credential_name("GIT_AUTHOR_NAME") && !is_credential_name("SSH_AUTH_SOCK"));
/// ```
pub fn is_credential_name(name: &str) -> bool {
    name != "PWD" && sensitivity(name).is_some()
}

pub(crate) fn sensitivity(name: &str) -> Option<Sensitivity> {
    let name = normalized(name);
    let mut words = words_backwards(&name).skip_while(|word| is_one_of(word, QUALIFIERS));
    let last = words.next()?;
    let before = words.next().unwrap_or_default();
    let is = |word: &str| last.eq_ignore_ascii_case(word);
    let has_certain_ending = CERTAIN_ENDINGS.iter().any(|ending| ends_with(last, ending));

    let sensitivity = if has_certain_ending || ((is("pass") || is("pwd")) && !before.is_empty()) {
        Sensitivity::Certain
    } else if (is("key") || is("keys")) && is_one_of(before, PLAIN_KEY_KINDS) {
        return None;
    } else if (is("key") || is("keys")) && is_one_of(before, SECRET_KEY_KINDS) {
        Sensitivity::Certain
    } else if is_one_of(last, LIKELY_WORDS)
        || (ends_with(last, "token") && !is_one_of(before, PLAIN_TOKEN_KINDS))
    {
        Sensitivity::Likely
    } else if is("pass") || is("pwd") {
        Sensitivity::Ambiguous
    } else if is_one_of(last, POSSIBLE_WORDS) {
        Sensitivity::Possible
    } else {
        return None;
    };
    // Copies are counted in one or two digits. `Unexpected_token_1012` is a message's id.
    let digits = name.bytes().rev().take_while(u8::is_ascii_digit).count();
    let sensitivity = match sensitivity {
        Sensitivity::Likely if digits > 3 || is_script(&name) => Sensitivity::Possible,
        other => other,
    };
    // Paths are keys in many files: `./auth`, `node_modules/cookie`. npm's `//host/:_auth` is none.
    let is_path = name.contains('/') && !name.contains(':');
    (!is_path).then_some(sensitivity)
}

/// Such as `test:auth`.
fn is_script(name: &str) -> bool {
    name.split_once(':')
        .is_some_and(|(task, _)| ["test", "build", "lint", "dev", "start"].contains(&task))
}

pub(crate) fn is_descriptive(name: &str) -> bool {
    words_backwards(name)
        .next()
        .is_some_and(|word| is_one_of(word, DESCRIPTIVE_WORDS) || ends_with(word, "url"))
}

/// Folds look-alikes such as full-width letters.
pub(crate) fn normalized(name: &str) -> Cow<'_, str> {
    if name.is_ascii() {
        name.into()
    } else {
        let start = name.floor_char_boundary(name.len().saturating_sub(MAX_NAME));
        name[start..].nfkc().collect()
    }
}

pub(crate) fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

fn ends_with(word: &str, ending: &str) -> bool {
    let start = word.len().checked_sub(ending.len());
    start.is_some_and(|start| word.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
}

/// The words of `xApiKey`, `X-API-Key` or `APIKey2`, last first.
fn words_backwards(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_end_matches(|character: char| !character.is_ascii_alphabetic());
        let before_lower = rest.trim_end_matches(|character: char| character.is_ascii_lowercase());
        let is_upper = |character: char| character.is_ascii_uppercase();
        let before = if before_lower.len() < rest.len() {
            before_lower.strip_suffix(is_upper).unwrap_or(before_lower)
        } else {
            rest.trim_end_matches(is_upper)
        };
        let word = &rest[before.len()..];
        rest = before;
        (!word.is_empty()).then_some(word)
    })
}
