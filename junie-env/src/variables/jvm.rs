//! System properties for Junie's JVM, which reads neither `HOME` nor `HTTPS_PROXY`.

use std::path::Path;

pub(crate) const OPTIONS: &str = "JAVA_TOOL_OPTIONS";

pub(crate) type Property = (&'static str, String);

pub(crate) fn options(home: &Path, network: Vec<Property>) -> String {
    let own = [
        ("user.home", home.to_string_lossy().into_owned()),
        ("stdout.encoding", "UTF-8".to_owned()),
        ("stderr.encoding", "UTF-8".to_owned()),
    ];
    let option = |(name, value): Property| format!("-D{name}={}", quoted(&value));
    own.into_iter()
        .chain(network)
        .map(option)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The JVM knows both kinds of quote and no escape, and joins pieces that touch.
fn quoted(value: &str) -> String {
    if value
        .contains(|character: char| character.is_whitespace() || matches!(character, '"' | '\''))
    {
        format!("\"{}\"", value.replace('"', r#""'"'""#))
    } else {
        value.to_owned()
    }
}
