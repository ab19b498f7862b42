//! Writes flags so that a shell reads them back unchanged.

use std::borrow::Cow;

use junie_hooks::Shell;
use junie_scrub::KnownSecrets;

use super::text::printable;

pub(crate) fn flag(name: &str, value: &str) -> String {
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!("--{name}{separator}{}", shell_word(value))
}

pub(crate) fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "_-./:=".contains(character);
    if !text.is_empty() && !text.starts_with('=') && text.chars().all(is_plain) {
        return text.into();
    }
    // A terminal would drop these characters or act on them, and the command would then differ.
    let is_unprintable =
        text.contains(char::is_control) || printable(text, &KnownSecrets::default()) != text;
    if is_unprintable && cfg!(unix) {
        return format!("$'{}'", text.as_bytes().escape_ascii()).into();
    }
    let quoted = Shell::CURRENT
        .join(&[text])
        .unwrap_or_else(|_| "…".to_owned());
    quoted.trim_start_matches('@').to_owned().into()
}
