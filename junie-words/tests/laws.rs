//! The laws of a table of words.

use proptest::prelude::*;
use proptest::sample::select;

const INVALID: &str = "mode_invalid";

junie_words::words! {
    /// A sample.
    Mode, "mode", INVALID {
        /// One.
        ReadOnly = "read-only",
        /// Two.
        AcceptEdits = "acceptEdits" | "edit",
    }
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn a_word_is_read_however_it_is_typed(mode in select(Mode::ALL), upper: u16, dash in "[-_ ]?") {
        let letters = mode.as_str().replace('-', &dash);
        let retype = |(place, letter): (usize, char)| match upper >> place & 1 {
            1 => letter.to_ascii_uppercase(),
            _ => letter.to_ascii_lowercase(),
        };
        let typed: String = letters.chars().enumerate().map(retype).collect();
        prop_assert_eq!(typed.parse(), Ok(mode));
        prop_assert_eq!(serde_json::from_value::<Mode>(typed.into()).unwrap(), mode);
        prop_assert_eq!(serde_json::to_value(mode).unwrap(), mode.as_str());
    }

    #[test]
    fn no_error_repeats_the_input(typed in "FAKE[a-z]{0,8}") {
        let parsed = typed.parse::<Mode>().unwrap_err().to_string();
        let read = serde_json::from_value::<Mode>(typed.into()).unwrap_err().to_string();
        for message in [parsed, read] {
            prop_assert!(message.contains("read-only") && !message.contains("FAKE"));
        }
    }
}

#[test]
fn an_alias_is_read_and_never_listed() {
    assert_eq!("Edit".parse(), Ok(Mode::AcceptEdits));
    assert_eq!(
        "".parse::<Mode>().unwrap_err().accepted,
        ["read-only", "acceptEdits"]
    );
}
