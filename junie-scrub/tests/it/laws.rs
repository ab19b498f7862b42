use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use junie_scrub::Scrub;
use proptest::prelude::*;
use proptest::sample::select;

use crate::*;

/// Encoders and decoders that share no code with the crate.
#[derive(Clone, Copy, Debug)]
enum Layer {
    Percent { every: usize },
    Form,
    Json,
    Unicode { every: usize },
    Xml,
    Hex,
    Base64 { lead: usize },
    Base64Url,
    WrappedBase64,
}

impl Layer {
    fn encode(self, text: &str) -> String {
        let escape = |every: usize, spell: &dyn Fn(char) -> String| {
            let one = |(at, c): (usize, char)| {
                if at % every == 0 || !c.is_ascii_alphanumeric() {
                    spell(c)
                } else {
                    c.to_string()
                }
            };
            text.chars().enumerate().map(one).collect::<String>()
        };
        match self {
            Self::Percent { every } => escape(every, &|c| format!("%{:02x}", c as u32)),
            Self::Form => escape(999, &|c| format!("%{:02X}", c as u32)).replace("%20", "+"),
            Self::Json => serde_json::to_string(text).unwrap(),
            Self::Unicode { every } => {
                format!("\"{}\"", escape(every, &|c| format!("\\u{:04X}", c as u32)))
            }
            Self::Xml => escape(7, &|c| format!("&#{};", c as u32)),
            Self::Hex => text.bytes().map(|byte| format!("{byte:02x}")).collect(),
            Self::Base64 { lead } => STANDARD.encode(" ".repeat(lead) + text),
            Self::Base64Url => URL_SAFE_NO_PAD.encode(text),
            Self::WrappedBase64 => {
                let block = STANDARD.encode(text);
                let lines: Vec<_> = block
                    .as_bytes()
                    .chunks(20)
                    .map(String::from_utf8_lossy)
                    .collect();
                lines.join("\r\n")
            }
        }
    }

    /// Reads on past damage, as somebody who looks for a key would.
    fn decode(self, text: &str) -> String {
        let lossy = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        let pieces = text.split("[REDACTED]");
        let decode_piece = |piece: &str| match self {
            Self::Percent { .. } => lossy(percent_encoding::percent_decode_str(piece).collect()),
            Self::Form => Self::Percent { every: 1 }.decode(&piece.replace('+', " ")),
            Self::Json | Self::Unicode { .. } => {
                serde_json::from_str(piece).unwrap_or(piece.to_owned())
            }
            Self::Xml => {
                let reference = |part: &str| {
                    let (number, rest) = part.split_once(';')?;
                    Some(format!("{}{rest}", char::from_u32(number.parse().ok()?)?))
                };
                piece
                    .split("&#")
                    .map(|part| reference(part).unwrap_or(part.to_owned()))
                    .collect()
            }
            Self::Hex => {
                let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
                lossy(piece.as_bytes().chunks(2).filter_map(byte).collect())
            }
            _ => {
                let digits = piece
                    .replace(['\r', '\n', '='], "")
                    .replace('+', "-")
                    .replace('/', "_");
                let groups = digits.as_bytes().chunks(4);
                lossy(
                    groups
                        .flat_map(|group| URL_SAFE_NO_PAD.decode(group).unwrap_or_default())
                        .collect(),
                )
            }
        };
        pieces
            .map(decode_piece)
            .collect::<Vec<_>>()
            .join("[REDACTED]")
            .trim_start()
            .to_owned()
    }
}

fn stacks() -> impl Strategy<Value = Vec<Layer>> {
    let layer = prop_oneof![
        (1..9usize).prop_map(|every| Layer::Percent { every }),
        (3..9usize).prop_map(|every| Layer::Unicode { every }),
        (0..3usize).prop_map(|lead| Layer::Base64 { lead }),
        select(vec![Layer::Form, Layer::Json, Layer::Xml, Layer::Hex]),
        select(vec![Layer::Base64Url, Layer::WrappedBase64]),
    ];
    prop::collection::vec(layer, 0..=5)
}

fn secrets() -> impl Strategy<Value = &'static str> {
    select(vec![
        KEY,
        "FAKE/q7+Lm=EXAMPLE:9d",
        "FAKE\"q7\\n<&> %41 x",
        "FAKE?>~8",
    ])
}

fn escape_codes() -> impl Strategy<Value = &'static str> {
    select(vec![
        "\x1b[01;31m\x1b[K",
        "\x1b[m\x1b[K",
        "\x1b(B\x1b[0m",
        "\x1b[38:5:196m",
        "\x1b[?25l",
        "\\033[1m",
    ])
}

fn encoded(stack: &[Layer], text: &str) -> String {
    stack
        .iter()
        .fold(text.to_owned(), |text, layer| layer.encode(&text))
}

fn hostile_text() -> impl Strategy<Value = String> {
    let pieces = vec![
        KEY,
        "token",
        "=",
        ": ",
        " ",
        "\n",
        "\"",
        "\\",
        "%3D",
        "&",
        "https://u:p@h/",
        "--api-key ",
        "Bearer ",
        "sk-",
        "FAKEunknownEXAMPLE5t8Yp1Zs",
        "dG9rZW49YWJj",
        "{",
        "}",
        "é",
        "[REDACTED]",
        "Cookie",
    ];
    prop::collection::vec(select(pieces), 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn no_stack_of_encodings_hides_a_known_value(secret in secrets(), stack in stacks()) {
        let recovers = |text: &str| {
            stack.iter().rev().fold(text.to_owned(), |text, layer| layer.decode(&text)).contains(secret)
        };
        let input = encoded(&stack, &format!("id={secret};"));
        prop_assert!(recovers(&input));
        prop_assert!(!recovers(&known(secret).scrub(&input)));
    }

    #[test]
    fn no_escape_code_hides_a_known_value(
        cuts in prop::collection::btree_map(0..=KEY.len(), escape_codes(), 1..6),
        stack in stacks(),
        chunk in 1..40usize,
    ) {
        let mut split = KEY.to_owned();
        cuts.iter().rev().for_each(|(at, code)| split.insert_str(*at, code));
        let line = format!("a {split} b");
        prop_assert!(known(KEY).found_in(encoded(&stack[..stack.len().min(2)], &line)));

        let json = serde_json::to_string(&line).unwrap();
        let masked = streamed(known(KEY).masking_stream(), json.as_bytes(), chunk);
        let masked: String = serde_json::from_slice(&masked).unwrap();
        let marked = String::from_utf8(streamed(known(KEY).stream(), line.as_bytes(), chunk)).unwrap();
        let plain = |text: String| cuts.values().fold(text, |text, code| text.replace(code, ""));
        prop_assert_eq!(plain(masked).replace('*', ""), "a  b");
        prop_assert_eq!(plain(marked), "a [REDACTED] b");
    }

    #[test]
    fn chunking_changes_nothing(stack in stacks(), around in hostile_text(), chunk in 1..40usize) {
        let input = format!("{around}{}{around}", encoded(&stack[..stack.len().min(3)], KEY));
        let whole = known(KEY).scrub(&input).into_owned();
        prop_assert_eq!(streamed(known(KEY).stream(), input.as_bytes(), chunk), whole.as_bytes());
    }

    #[test]
    fn a_mask_keeps_lengths_and_json(text in hostile_text(), chunk in 1..40usize) {
        let input = serde_json::json!({"text": text}).to_string();
        let masked = streamed(known(KEY).masking_stream(), input.as_bytes(), chunk);
        prop_assert_eq!(masked.len(), input.len());
        prop_assert!(!known(KEY).found_in(&masked));
        prop_assert!(serde_json::from_slice::<serde_json::Value>(&masked).is_ok());
    }

    #[test]
    fn scrubbing_twice_equals_scrubbing_once(key in hostile_text(), a in hostile_text(), b in hostile_text()) {
        let once = scrub_json(&serde_json::json!({key: [&a, &b], "name": a, "value": b}).to_string());
        prop_assert!(!once.contains(KEY));
        prop_assert_eq!(scrub_json(&once), once);
    }

    #[test]
    fn clean_input_is_unchanged(key in "[b-h]{1,8}", text in "[b-h0-9 .,/é\n]{0,80}", stack in stacks()) {
        let text = encoded(&stack[..stack.len().min(2)], &text.replace('é', "e")) + &text;
        let input = serde_json::to_string_pretty(&serde_json::json!({key: [text, 1.5, null]})).unwrap();
        prop_assert_eq!(scrub_json(&input), input);
    }
}
