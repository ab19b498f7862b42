//! Tokens that can be told by their form alone.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::decode::encoding::{Encoding, MAX_FINDINGS, Span};
use crate::detect::values::{is_stand_in, looks_random};

/// Fewer characters after a prefix are an ordinary word, such as `sk-learn`.
const MIN_BODY: usize = 16;

/// What follows a prefix.
#[derive(Clone, Copy)]
enum Body {
    /// Letters, digits, `_`, `-` and these further characters.
    Token(&'static str),
    /// Exactly 16 capitals and digits.
    AwsKeyId,
    Jwt,
    PrivateKey,
    /// The prefix is no part of the secret.
    Bearer,
    Basic,
}

const SHAPES: &[(&str, Body)] = &[
    // JetBrains
    ("perm-", Body::Token(".=+/")),
    ("perm:", Body::Token(".=+/")),
    // OpenAI, Anthropic (`sk-ant-`), OpenRouter (`sk-or-`), Stripe
    ("sk-", Body::Token("")),
    ("sk_", Body::Token("")),
    // Google
    ("AIza", Body::Token("")),
    ("ya29.", Body::Token(".")),
    ("GOCSPX-", Body::Token("")),
    // xAI
    ("xai-", Body::Token("")),
    ("xai_", Body::Token("")),
    // GitHub, GitLab
    ("ghp_", Body::Token("")),
    ("gho_", Body::Token("")),
    ("ghu_", Body::Token("")),
    ("ghs_", Body::Token("")),
    ("ghr_", Body::Token("")),
    ("github_pat_", Body::Token("")),
    ("glpat-", Body::Token("")),
    // AWS
    ("AKIA", Body::AwsKeyId),
    ("ASIA", Body::AwsKeyId),
    // Slack
    ("xoxa-", Body::Token("")),
    ("xoxb-", Body::Token("")),
    ("xoxe-", Body::Token("")),
    ("xoxp-", Body::Token("")),
    ("xoxr-", Body::Token("")),
    ("xoxs-", Body::Token("")),
    ("xapp-", Body::Token("")),
    // Standards
    ("eyJ", Body::Jwt),
    ("-----BEGIN ", Body::PrivateKey),
    ("Bearer ", Body::Bearer),
    ("bearer ", Body::Bearer),
    ("Basic ", Body::Basic),
];

#[expect(
    clippy::expect_used,
    reason = "a few short constant patterns cannot be too large"
)]
static PREFIXES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(SHAPES.iter().map(|(prefix, _)| prefix))
        .expect("the prefixes build")
});

pub(crate) fn find(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    // Text that one prefix has measured is not measured again, which keeps this linear.
    let mut measured = 0;
    for prefix in PREFIXES.find_iter(text) {
        let before = &text[..prefix.start()];
        let body = SHAPES[prefix.pattern()].1;
        let starts_word = !before.ends_with(|character: char| character.is_ascii_alphanumeric());
        if prefix.start() < measured || !(starts_word || matches!(body, Body::PrivateKey)) {
            continue;
        }
        let (length, is_secret) = body.measure(&text[prefix.end()..], before.trim().is_empty());
        let end = prefix.end() + length;
        match body {
            Body::Bearer | Body::Basic if is_secret => found.push(prefix.end()..end),
            Body::Bearer | Body::Basic => continue,
            _ if is_secret => found.push(prefix.start()..end),
            _ => {}
        }
        measured = end;
        if found.len() > MAX_FINDINGS {
            break;
        }
    }
    found
}

/// Whether `word` starts as a vendor's token does, however short it is.
pub(crate) fn has_vendor_prefix(word: &str) -> bool {
    PREFIXES
        .find(word)
        .is_some_and(|prefix| prefix.start() == 0)
}

/// Whether `line` leaves a private key open, given whether the lines before it did.
pub(crate) fn is_in_private_key(line: &str, was_in: bool) -> bool {
    (was_in || (line.contains("-----BEGIN ") && line.contains("PRIVATE KEY")))
        && !line.contains("-----END ")
}

impl Body {
    /// The length of the body at the start of `rest`, and whether it is a secret.
    fn measure(self, rest: &str, starts_text: bool) -> (usize, bool) {
        let word = match self {
            Self::PrivateKey => return private_key(rest),
            Self::AwsKeyId => leading_token(rest, ""),
            Self::Token(extra) => leading_token(rest, extra),
            Self::Jwt => leading_token(rest, "."),
            Self::Bearer | Self::Basic => leading_token(rest, ".=+/~"),
        };
        let is_secret = match self {
            Self::AwsKeyId => {
                word.len() == MIN_BODY
                    && word
                        .bytes()
                        .all(|b| b.is_ascii_uppercase() || b.is_ascii_digit())
            }
            Self::Jwt => word.len() >= MIN_BODY && word.contains('.'),
            Self::Bearer => {
                let is_all = starts_text && rest.trim_end() == word && !is_stand_in(word);
                looks_random(word) || (is_all && !is_phrase(word))
            }
            Self::Basic => is_user_and_password(word),
            _ => word.len() >= MIN_BODY && !is_phrase(word),
        };
        (word.len(), is_secret)
    }
}

fn leading_token<'t>(text: &'t str, extra: &str) -> &'t str {
    let ends_token =
        |c: char| !(c.is_ascii_alphanumeric() || "_-".contains(c) || extra.contains(c));
    text[..text.find(ends_token).unwrap_or(text.len())].trim_end_matches('.')
}

/// Short lower-case words, as in `sk-learn-compatible-estimators-v2`.
fn is_phrase(body: &str) -> bool {
    let is_word = |part: &str| {
        let letters = part.trim_end_matches(|character: char| character.is_ascii_digit());
        let digits = part.len() - letters.len();
        part.len() < MIN_BODY && digits <= 4 && letters.bytes().all(|b| b.is_ascii_lowercase())
    };
    body.split(['-', '_', '.', '/']).all(is_word)
}

fn is_user_and_password(word: &str) -> bool {
    let decoded = Encoding::Base64 { skip: 0 }.decode(word.as_bytes());
    word.len() >= 8
        && decoded.contains(&b':')
        && decoded.iter().all(|byte| (b' '..=b'~').contains(byte))
}

/// Through the END line, or to the end of a text that was cut short.
fn private_key(rest: &str) -> (usize, bool) {
    let label = rest.split('-').next().unwrap_or_default();
    if !label.contains("PRIVATE KEY") {
        return (0, false);
    }
    let end = rest.find("-----END ").and_then(|start| {
        let label_start = start + "-----END ".len();
        Some(label_start + rest[label_start..].find("-----")? + "-----".len())
    });
    (end.unwrap_or(rest.len()), true)
}
