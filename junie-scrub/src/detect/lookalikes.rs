//! Versions and paths, which may stand under a credential's name without being one.
//!
//! The whole value must fit, since a password can start like either.

#[rustfmt::skip]
const CHANNELS: &[&str] = &[
    "alpha", "beta", "rc", "pre", "preview", "next", "canary", "dev", "nightly", "snapshot",
];

/// A package named `cookie` or `generate-password` has a version for its value.
///
/// With `is_strict`, what could as well be a PIN or a date is none: `3.14`, `25.12.1990`.
pub(crate) fn is_version_range(value: &str, is_strict: bool) -> bool {
    let range = value.strip_prefix("workspace:").unwrap_or(value);
    if range != value && matches!(range, "*" | "^" | "~") {
        return true;
    }
    let is_operator = |word: &&str| word.bytes().all(|byte| b"<>=|-".contains(&byte));
    let mut versions = range
        .split(' ')
        .filter(|word| !is_operator(word))
        .peekable();
    let is_part_of_range = range.contains(['<', '>', '|']) && range.contains(' ');
    versions.peek().is_some() && versions.all(|word| is_version(word, is_part_of_range, is_strict))
}

fn is_version(word: &str, is_part_of_range: bool, is_strict: bool) -> bool {
    let number = word.trim_start_matches(['^', '~', '>', '<', '=']);
    let (release, tag) = number.split_once('-').unwrap_or((number, ""));
    let most_digits = if is_strict { 3 } else { 4 };
    let is_part = |part: &str| {
        let is_number = part.bytes().all(|byte| byte.is_ascii_digit());
        let is_padded = part.len() > 1 && part.starts_with('0');
        part == "x" || (is_number && !is_padded && (1..=most_digits).contains(&part.len()))
    };
    let is_range = number != word || is_part_of_range || release.ends_with(".x");
    let fits = match release.split('.').count() {
        1 => is_range,
        2 => is_range || !is_strict,
        3 => true,
        _ => !is_strict,
    };
    let is_channel = |piece: &str| {
        let name = piece.trim_end_matches(|sign: char| sign.is_ascii_digit());
        (name.is_empty() && piece.len() <= 3) || CHANNELS.contains(&name)
    };
    // Such as `0.0.0-experimental-3f9a1c2`.
    let is_build =
        !is_strict && release.split('.').count() == 3 && !tag.contains(char::is_uppercase);
    fits && release.split('.').all(is_part) && (is_build || tag.split(['.', '-']).all(is_channel))
}

/// Whether `value` starts as a path or a plain address does. Other rules look inside URLs.
pub(crate) fn starts_as_location(value: &str) -> bool {
    let is_absolute_path = value.starts_with('/') && value.contains('.');
    let is_relative_path = ["./", "../", "~/"]
        .iter()
        .any(|start| value.starts_with(start));
    is_absolute_path || is_relative_path || is_address(value)
}

/// Whether all of `value` says where a credential is kept.
pub(crate) fn is_location(value: &str) -> bool {
    is_address(value) || (starts_as_location(value) && is_path(value))
}

fn is_address(value: &str) -> bool {
    value.starts_with("http://") || value.starts_with("https://")
}

fn is_path(value: &str) -> bool {
    let is_allowed = |sign: char| sign.is_alphanumeric() || "/._-~ @${}".contains(sign);
    let words = || {
        value
            .split(|sign: char| !sign.is_alphanumeric())
            .filter(|word| !word.is_empty())
    };
    let has_extension = value.rsplit_once('.').is_some_and(|(_, extension)| {
        let is_lower = extension.bytes().all(|byte| byte.is_ascii_lowercase());
        (is_lower && (2..=10).contains(&extension.len())) || matches!(extension, "p8" | "p12")
    });
    let has_folder = value.trim_start_matches(['.', '~', '/']).contains('/');
    // Key files and temporary folders have random parts, but not at both ends.
    let is_file = has_extension && words().next().is_some_and(is_word);
    let is_short = |word: &str| word.len() <= 3 && !word.contains(char::is_uppercase);
    let is_all_words = words().all(|word| is_word(word) || is_short(word))
        && (has_folder || !value.starts_with('/'));
    value.chars().all(is_allowed) && (is_file || is_all_words)
}

/// `secrets`, `SSL`, `AppData` or `key2`.
fn is_word(word: &str) -> bool {
    let letters = word.trim_end_matches(|sign: char| sign.is_ascii_digit());
    let is_hump = |hump: &str| hump.chars().count() >= 2;
    let is_camel_case = letters.split(char::is_uppercase).skip(1).all(is_hump);
    letters.chars().all(char::is_alphabetic)
        && (is_camel_case || !letters.contains(char::is_lowercase))
}
