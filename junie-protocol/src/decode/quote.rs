//! Makes Junie's text fit for a message.

use super::outlet::Outlet;

/// For a type name or a stray line.
pub(crate) const SHORT: usize = 200;
/// For the cause of a failure.
pub(crate) const LONG: usize = 2000;

/// Redacts first and shortens second, since a cut key would no longer be recognised.
pub(crate) fn quote(text: &str, max_chars: usize, out: &Outlet<'_>) -> String {
    let redacted = out.redact(text);
    let redacted = redacted.trim();
    match redacted.char_indices().nth(max_chars) {
        Some((cut, _)) => format!("{}…", &redacted[..cut]),
        None => redacted.to_owned(),
    }
}

/// The head of stderr, without the JVM's echo of the options that it was given.
pub(crate) fn stderr_head(stderr: &str, out: &Outlet<'_>) -> String {
    let lines: Vec<&str> = stderr.lines().filter(|line| !is_jvm_echo(line)).collect();
    quote(&lines.join("\n"), LONG, out)
}

pub(crate) fn is_jvm_echo(line: &str) -> bool {
    let line = line.strip_prefix("NOTE: ").unwrap_or(line);
    line.strip_prefix("Picked up ")
        .and_then(|rest| rest.split_once(':'))
        .is_some_and(|(variable, _)| variable.ends_with("_OPTIONS"))
}
