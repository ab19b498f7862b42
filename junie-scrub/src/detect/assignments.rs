//! Secrets that follow their name: `NAME=…`, `Name: …` and `<name>…`.

use crate::decode::encoding::{MAX_FINDINGS, Span};
use crate::detect::commands::{SCHEMES, is_computed, is_pattern, is_substitution};
use crate::detect::names::{Sensitivity, is_one_of, sensitivity};
use crate::detect::values::{has_digit_and_letter, is_secret_text, is_stand_in, looks_random};
use crate::detect::words::{QUOTES, bare_word, is_name_byte, quoted};

const MAX_NAME: usize = 64;
/// How far back an opening quote is looked for.
const MAX_LOOK_BACK: usize = 256;

pub(crate) fn find(text: &str) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    // A value that was measured once is not measured again, which keeps this linear.
    let mut measured = 0;
    for separator in memchr::memchr3_iter(b'=', b':', b'>', text.as_bytes()) {
        if separator < measured || found.len() > MAX_FINDINGS {
            continue;
        }
        if let Some((span, is_secret)) = Assignment::at(text, separator).and_then(Assignment::value)
        {
            let is_secret = is_secret && !is_pattern(&text[span.clone()]);
            // A harmless value may be a URL or a command with assignments of its own.
            if is_secret || span.len() > 4096 {
                measured = span.end;
            }
            found.extend(is_secret.then_some(span));
        }
    }
    found
}

/// A credential's name and its sign, with the text around them.
struct Assignment<'t> {
    text: &'t str,
    lead: &'t str,
    name: &'t str,
    sensitivity: Sensitivity,
    sign: u8,
    /// Whether a space stands before the sign.
    is_spaced: bool,
    after: &'t str,
}

impl<'t> Assignment<'t> {
    fn at(text: &'t str, separator: usize) -> Option<Self> {
        let (before, after) = (&text[..separator], &text[separator + 1..]);
        let sign = text.as_bytes()[separator];
        let (lead, name) = split_off_name(before);
        let sensitivity = sensitivity_in_place(lead, name, sign)?;
        let after = match (sign, after.split_at_checked(1)) {
            (b'>', _) if !lead.ends_with('<') => return None,
            (b':', _)
                if after.starts_with(':')
                    || lead.ends_with("://")
                    || lead.ends_with("${")
                    || lead.ends_with('$') =>
            {
                return None;
            }
            (b':', Some(("=", rest))) => rest,
            // `'password' => '…'` assigns, and `token => token.text` does not.
            (b'=', Some((">", rest))) if rest.trim_start().starts_with(QUOTES) => rest,
            (b'=', Some(("=" | ">", _))) => return None,
            _ => after,
        };
        Some(Self {
            text,
            lead,
            name,
            sensitivity,
            sign,
            is_spaced: before.ends_with(' '),
            after,
        })
    }

    /// Where the value is, and whether it is a secret.
    fn value(self) -> Option<(Span, bool)> {
        let rest = self.after.trim_start_matches([' ', '\t']);
        let start = self.text.len() - rest.len();
        let span_of = |value: &str| start..start + value.len();
        let is_shell = self.sign == b'=' && !self.is_spaced && rest.len() == self.after.len();
        if self.closes_quotation(rest) || is_computed(rest) || (is_shell && is_substitution(rest)) {
            return None;
        }
        if let Some(span) = quoted(self.text, start) {
            let value = &self.text[span.clone()];
            let is_symbol = value.len() < 4 && !value.contains(char::is_alphanumeric);
            return Some((span, !is_symbol && is_secret_text(value, self.sensitivity)));
        }
        if let Some(value) = self.header_value(rest) {
            return Some((span_of(value), holds_literal(value)));
        }
        if let Some(below) = self.on_next_line(rest) {
            let (start, value) = (self.text.len() - below.len(), bare_word(below));
            let is_scalar = has_digit_and_letter(value) && !value.contains(':');
            return is_scalar.then(|| {
                (
                    start..start + value.len(),
                    is_secret_text(value, self.sensitivity),
                )
            });
        }
        if self.takes_whole_line() {
            let line = up_to(rest, |character| character.is_control());
            let value = line.split(" #").next().unwrap_or(line).trim_end();
            return Some((span_of(value), is_secret_text(value, self.sensitivity)));
        }
        let value = bare_word(rest);
        Some((
            span_of(value),
            self.assigns(rest, value) && is_secret_text(value, self.sensitivity),
        ))
    }

    /// In prose, `token: an identifier` assigns nothing, and in code `token = next()` no secret.
    fn assigns(&self, rest: &str, value: &str) -> bool {
        let is_tight = self.sign != b':' && rest.len() == self.after.len();
        let ends_line = rest[value.len()..]
            .trim_start_matches(' ')
            .chars()
            .next()
            .is_none_or(char::is_control);
        let is_empty = self.sign == b'=' && !is_tight && !self.is_spaced;
        let is_call = self.is_spaced && value.ends_with("()");
        let has_value =
            is_tight || (self.starts_line() && ends_line) || has_digit_and_letter(value);
        has_value && !is_empty && !is_call
    }

    fn starts_line(&self) -> bool {
        let indent = self.lead.trim_end_matches([' ', '\t', '-']);
        indent
            .chars()
            .next_back()
            .is_none_or(|character| character == '\n')
    }

    /// A YAML line such as `password: two words`. With a capital it is more often a sentence.
    fn takes_whole_line(&self) -> bool {
        let is_key =
            self.sign == b':' && !self.name.starts_with(char::is_uppercase) && self.starts_line();
        is_key && self.sensitivity == Sensitivity::Certain
    }

    /// YAML's `password:` or `password: |`, with the value indented below.
    fn on_next_line(&self, rest: &'t str) -> Option<&'t str> {
        let below = rest
            .trim_start_matches(['|', '>', '-', '\r'])
            .strip_prefix('\n')?;
        (self.sign == b':' && below.starts_with([' ', '\t']))
            .then(|| below.trim_start_matches([' ', '\t']))
    }

    /// In `grep 'password=' file` the quote after the sign opens no value.
    fn closes_quotation(&self, rest: &str) -> bool {
        let Some(quote) = rest
            .bytes()
            .next()
            .filter(|&byte| QUOTES.contains(&byte.into()))
        else {
            return false;
        };
        let before = self.text.as_bytes()[..self.text.len() - rest.len()]
            .iter()
            .rev()
            .take(MAX_LOOK_BACK);
        let is_open = before
            .take_while(|&&byte| byte != b'\n')
            .filter(|&&byte| byte == quote)
            .count()
            % 2
            == 1;
        is_open
            && rest[1..]
                .chars()
                .next()
                .is_none_or(|next| next.is_whitespace() || ";|&),".contains(next))
    }

    /// A value with spaces in it: `Bearer …`, or a list of cookies or parameters.
    fn header_value(&self, rest: &'t str) -> Option<&'t str> {
        let name = self.name.to_ascii_lowercase();
        let first = bare_word(rest);
        if name.ends_with("cookie") && first.contains('=') {
            return Some(up_to(rest, |character| {
                character.is_control() || QUOTES.contains(&character)
            }));
        }
        let parameters = rest[first.len()..]
            .strip_prefix(' ')
            .filter(|_| name.ends_with("authorization"))?;
        let credentials = bare_word(parameters);
        let is_list = credentials.trim_end_matches('=').contains('=')
            || (credentials.ends_with('=')
                && parameters[credentials.len()..].starts_with('"')
                && first.eq_ignore_ascii_case("digest"));
        if is_list {
            let enclosing = self
                .lead
                .chars()
                .next_back()
                .filter(|character| QUOTES.contains(character));
            return Some(up_to(rest, |character| {
                character.is_control() || Some(character) == enclosing
            }));
        }
        let is_scheme = is_one_of(first, SCHEMES) || looks_random(credentials);
        is_scheme.then(|| &rest[..first.len() + 1 + credentials.len()])
    }
}

/// Whether a header is more than `Bearer <token>`, `Bearer .*` or `a=$A; b=$B`.
fn holds_literal(header: &str) -> bool {
    let credentials = header.split_once(' ').map_or(header, |(_, rest)| rest);
    let is_filled_in = |pair: &str| {
        pair.split_once('=')
            .is_some_and(|(_, value)| is_computed(value))
    };
    !(is_stand_in(credentials)
        || header.split(' ').next_back().is_some_and(is_stand_in)
        || is_pattern(credentials)
        || header.split(';').all(is_filled_in))
}

/// What leads up to the last name in `text`, and that name, as in `config["name"] `.
fn split_off_name(text: &str) -> (&str, &str) {
    let up_to_name = text
        .trim_end_matches(' ')
        .trim_end_matches(']')
        .trim_end_matches(QUOTES);
    let name_bytes = up_to_name.bytes().rev().take(MAX_NAME);
    let name_length = name_bytes.take_while(|&byte| is_name_byte(byte)).count();
    up_to_name.split_at(up_to_name.len() - name_length)
}

fn sensitivity_in_place(lead: &str, name: &str, sign: u8) -> Option<Sensitivity> {
    let last_word = name.rsplit('-').next().unwrap_or(name);
    if name.eq_ignore_ascii_case("key") && (lead.ends_with("API ") || lead.ends_with("api ")) {
        Some(Sensitivity::Certain)
    } else if sign == b'=' && is_one_of(last_word, &["sig", "signature"]) {
        // In a URL it grants access. As a key in a document it is public.
        Some(Sensitivity::Possible)
    } else if sign == b'=' && name == "value" && lead.ends_with("\" ") {
        // `<add key="ApiKey" value="…"/>`
        sensitivity(split_off_name(lead).1)
    } else {
        sensitivity(name)
    }
}

fn up_to(text: &str, ends: impl Fn(char) -> bool) -> &str {
    &text[..text.find(ends).unwrap_or(text.len())]
}
