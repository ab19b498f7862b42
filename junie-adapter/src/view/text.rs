//! Turns Junie's text and numbers into something safe and short enough for a terminal.

use std::time::Duration;

use console::Alignment;
use junie_protocol::TurnResult;
use junie_scrub::{KnownSecrets, Scrub};

/// `text` without anything that a terminal would act on, apart from line feeds and tabs.
///
/// It is scrubbed again, since a colour code in the middle of a key had hidden that key.
pub(crate) fn printable(text: &str, secrets: &KnownSecrets) -> String {
    let mut visible = console::strip_ansi_codes(text).into_owned();
    visible.retain(|character| matches!(character, '\n' | '\t') || !is_control(character));
    secrets.scrub(&visible).into_owned()
}

/// `text` with all that a terminal would act on or hide spelt out, apart from line feeds.
pub(crate) fn visible(text: &str) -> String {
    let spelt = |character: char| match character {
        '\n' | '\\' | '"' | '\'' => character.to_string(),
        // It escapes controls, and what has no width or no glyph.
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(spelt).collect()
}

/// The same JSON, with the controls that JSON allows in a string escaped too.
pub(crate) fn inert_json(value: &serde_json::Value) -> String {
    let escaped = |character: char| match is_control(character) {
        true => format!("\\u{:04x}", u32::from(character)),
        false => character.to_string(),
    };
    value.to_string().chars().map(escaped).collect()
}

/// Controls in the wide sense: direction overrides can make a command read as another one.
pub(crate) fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The first line that has text, with `…` if more follows.
pub(crate) fn first_line(text: &str) -> String {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default().replace('\t', " ");
    match lines.next() {
        Some(_) => format!("{first} …"),
        None => first,
    }
}

/// Lines whose columns are aligned. The last column is not padded.
pub(crate) fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let width = |column: usize| {
        rows.iter()
            .map(|row| console::measure_text_width(&row[column]))
            .max()
    };
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| width(column).unwrap_or(0));
    let line = |row: &[String; COLUMNS]| {
        let cells = row.iter().zip(widths);
        let cells = cells.map(|(cell, width)| console::pad_str(cell, width, Alignment::Left, None));
        format!("{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// `0:07`, `12:30` or `1:02:03`.
pub(crate) fn clock(elapsed: Duration) -> String {
    let seconds = elapsed.as_secs();
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// Tokens and cost over all models, as far as Junie reported them.
pub(crate) fn totals(result: &TurnResult) -> Vec<String> {
    let cached = result.cache_read_input_tokens;
    let input = result
        .input_tokens
        .saturating_add(result.cache_creation_input_tokens)
        .saturating_add(cached);
    if input == 0 && result.output_tokens == 0 {
        return result.cost_usd.map(dollars).into_iter().collect();
    }

    let mut input = format!("{} tokens in", indicatif::HumanCount(input));
    if cached > 0 {
        input.push_str(&format!(" ({} cached)", indicatif::HumanCount(cached)));
    }
    let output = format!("{} out", indicatif::HumanCount(result.output_tokens));
    [input, output]
        .into_iter()
        .chain(result.cost_usd.map(dollars))
        .collect()
}

pub(crate) fn dollars(amount: f64) -> String {
    match amount {
        ..0.01 => format!("${amount:.4}"),
        _ => format!("${amount:.2}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_key_split_by_a_colour_code_stays_hidden() {
        let secrets = KnownSecrets::new(["perm-FAKE-0123456789".into()]);
        let shown = printable("a perm-FAKE\x1b[0m-0123456789\r\nb", &secrets);
        assert_eq!(shown, "a [REDACTED]\nb");
    }

    #[test]
    fn the_clock_grows_an_hour_field() {
        let shown = [7, 750, 3723].map(|seconds| clock(Duration::from_secs(seconds)));
        assert_eq!(shown, ["0:07", "12:30", "1:02:03"]);
    }

    proptest! {
        #![proptest_config(junie_fixtures::seeded())]

        #[test]
        fn no_control_reaches_the_terminal(text in "[\\x00-\\x20\\x7f-\\xa0\\u{202e}\\[\\];0-9a-m]*") {
            let shown = printable(&text, &KnownSecrets::default());
            let acts = |c: char| (c.is_control() && c != '\n' && c != '\t') || c == '\u{202e}';
            prop_assert!(!shown.contains(acts));
        }
    }
}
