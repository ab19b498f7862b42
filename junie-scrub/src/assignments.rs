//! Secrets that can be told by what stands before them: `NAME=…`, `Name: …`, `--name …`,
//! `<name>…`, `/name/…` in a URL, and `user:password@`.

use memchr::memmem;

use crate::encoding::Span;
use crate::names::{Sensitivity, is_one_of, sensitivity};
use crate::values::{is_secret_text, is_stand_in, looks_random};

const MAX_NAME: usize = 64;
const QUOTES: [char; 3] = ['"', '\'', '`'];
const SCHEMES: &[&str] = &["basic", "bearer", "digest", "token", "apikey", "negotiate"];
/// Addresses whose path is the secret.
const WEBHOOKS: [&str; 2] = ["hooks.slack.com/services/", "discord.com/api/webhooks/"];

pub(crate) fn find(text: &str) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    // A value that was measured once is not measured again, which keeps this linear.
    let mut measured = 0;
    for separator in memchr::memchr3_iter(b'=', b':', b'>', text.as_bytes()) {
        if separator < measured {
            continue;
        }
        if let Some((span, is_secret)) = value_after(text, separator) {
            // A harmless value may be a URL or a command with assignments of its own.
            if is_secret || span.len() > 4096 {
                measured = span.end;
            }
            found.extend(is_secret.then_some(span));
        }
    }
    find_flag_values(text, &mut found);
    found
}

/// The sensitivity of a flag such as `--api-key` that stands alone.
pub(crate) fn flag_sensitivity(word: &str) -> Option<Sensitivity> {
    let name = word
        .strip_prefix('-')
        .filter(|_| !word.starts_with("--no-"))?;
    sensitivity(Some(name).filter(|name| name.bytes().all(is_name_byte))?)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)
}

fn value_after(text: &str, separator: usize) -> Option<(Span, bool)> {
    let (before, after) = (&text[..separator], &text[separator + 1..]);
    let sign = text.as_bytes()[separator];
    let up_to_name = before.trim_end_matches(' ').trim_end_matches(QUOTES);
    let name_bytes = up_to_name.bytes().rev().take(MAX_NAME);
    let name_length = name_bytes.take_while(|&byte| is_name_byte(byte)).count();
    let (lead, name) = up_to_name.split_at(up_to_name.len() - name_length);
    let is_spaced_api_key =
        name.eq_ignore_ascii_case("key") && (lead.ends_with("API ") || lead.ends_with("api "));
    let sensitivity = sensitivity(if is_spaced_api_key { "apikey" } else { name })?;

    let is_other_syntax = match sign {
        b'>' => !lead.ends_with('<'),
        b':' => after.starts_with(':') || lead.ends_with("://") || lead.ends_with("${"),
        _ => after.starts_with(['=', '>']),
    };
    if is_other_syntax {
        return None;
    }

    let rest = after.trim_start_matches([' ', '\t']);
    let start = text.len() - rest.len();
    if let Some(span) = quoted(text, start) {
        let is_secret = is_secret_text(&text[span.clone()], sensitivity);
        return Some((span, is_secret));
    }
    if let Some(value) = header_value(name, rest) {
        let is_secret = !value.split(' ').next_back().is_some_and(is_stand_in);
        return Some((start..start + value.len(), is_secret));
    }

    let value = bare_word(rest);
    let is_tight = sign != b':' && rest.len() == after.len();
    let starts_line = lead
        .trim_end_matches([' ', '\t', '-'])
        .chars()
        .next_back()
        .is_none_or(|c| c == '\n');
    let ends_line = rest[value.len()..]
        .trim_start_matches(' ')
        .chars()
        .next()
        .is_none_or(char::is_control);
    // In prose, `token: an identifier` assigns nothing.
    let is_assignment = is_tight || (starts_line && ends_line) || has_digit_and_letter(value);
    let is_empty_assignment = sign == b'=' && !is_tight && !before.ends_with(' ');
    let is_secret = is_assignment && !is_empty_assignment && is_secret_text(value, sensitivity);
    Some((start..start + value.len(), is_secret))
}

fn has_digit_and_letter(value: &str) -> bool {
    value.len() >= 6
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(char::is_alphabetic)
}

/// The inside of the quoted string at `start`.
fn quoted(text: &str, start: usize) -> Option<Span> {
    let quote = text[start..]
        .chars()
        .next()
        .filter(|c| QUOTES.contains(c))?;
    let inside = &text[start + 1..];
    let mut is_escaped = false;
    let end = inside.find(|character| {
        let ends = character == '\n' || (character == quote && !is_escaped);
        is_escaped = character == '\\' && !is_escaped;
        ends
    });
    Some(start + 1..start + 1 + end.unwrap_or(inside.len()))
}

fn bare_word(text: &str) -> &str {
    // `$(cat file)`, `${{ secrets.X }}` and `<your key>` are references with spaces in them.
    for (open, close) in [
        ("$(", ")"),
        ("${{", "}}"),
        ("{{", "}}"),
        ("${", "}"),
        ("<", ">"),
    ] {
        let end = text
            .strip_prefix(open)
            .and_then(|_| memmem::find(&text.as_bytes()[..text.len().min(256)], close.as_bytes()));
        if let Some(end) = end {
            return &text[..end + close.len()];
        }
    }
    let ends_word = |c: char| c.is_whitespace() || QUOTES.contains(&c) || "&;<".contains(c);
    let word = &text[..text.find(ends_word).unwrap_or(text.len())];
    word.trim_end_matches([',', '}', '\\'])
}

/// A value with spaces in it: `Bearer …`, or a list of cookies.
fn header_value<'t>(name: &str, rest: &'t str) -> Option<&'t str> {
    let first = bare_word(rest);
    if name.to_ascii_lowercase().ends_with("cookie") && first.contains('=') {
        let end = rest.find(|c: char| c.is_control() || QUOTES.contains(&c));
        return Some(&rest[..end.unwrap_or(rest.len())]);
    }
    let credentials = bare_word(rest[first.len()..].strip_prefix(' ')?);
    let is_header = name.to_ascii_lowercase().ends_with("authorization");
    let is_scheme = is_one_of(first, SCHEMES) || looks_random(credentials);
    (is_header && is_scheme).then(|| &rest[..first.len() + 1 + credentials.len()])
}

fn find_flag_values(text: &str, found: &mut Vec<Span>) {
    if !text.starts_with('-') && !text.contains(" -") {
        return;
    }
    let mut end = 0;
    for word in text.split_inclusive(' ') {
        end += word.len();
        let flag = word.trim_end();
        let takes_login = flag == "-u" || flag == "--user";
        let sensitivity = flag_sensitivity(flag);
        if (sensitivity.is_none() && !takes_login)
            || found.last().is_some_and(|span| span.contains(&end))
        {
            continue;
        }
        let span = quoted(text, end).unwrap_or_else(|| end..end + bare_word(&text[end..]).len());
        let value = &text[span.clone()];
        if let Some(sensitivity) = sensitivity {
            found.extend(
                (!value.starts_with('-') && is_secret_text(value, sensitivity)).then_some(span),
            );
        } else if let Some((_, password)) = value.split_once(':') {
            found.extend(
                has_digit_and_letter(password).then_some(span.end - password.len()..span.end),
            );
        }
    }
}

/// The `user:password@` of each URL that has a password, or a token for a user.
pub(crate) fn find_userinfo(text: &str) -> Vec<Span> {
    let userinfo = |(start, url): (usize, &str)| {
        let authority = url.split(['/', '?', '#']).next()?;
        let (userinfo, _) = authority.rsplit_once('@')?;
        let is_secret = match userinfo.split_once(':') {
            Some((user, password)) => {
                looks_random(user) || password.starts_with('[') || !is_stand_in(password)
            }
            None => looks_random(userinfo) || userinfo == crate::MARKER,
        };
        is_secret.then_some(start..start + userinfo.len() + 1)
    };
    urls(text).filter_map(userinfo).collect()
}

/// Path segments such as the last one of `/token/…`.
pub(crate) fn find_in_url_paths(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    for (mut start, url) in urls(text) {
        let path = url.split(['?', '#']).next().unwrap_or_default();
        let is_webhook = WEBHOOKS.iter().any(|webhook| path.starts_with(webhook));
        let mut follows_name = false;
        for (index, segment) in path.split('/').enumerate() {
            if (follows_name && looks_random(segment))
                || (is_webhook && index > 1 && segment.len() >= 20)
            {
                found.push(start..start + segment.len());
            }
            follows_name = index > 0 && sensitivity(segment).is_some();
            start += segment.len() + 1;
        }
    }
    found
}

/// Each URL after its `://` and up to the next one, with its position.
fn urls(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    text.split("://").filter_map(move |part| {
        let position = start;
        start += part.len() + "://".len();
        let url = part
            .split(|c: char| c.is_whitespace() || "\"<>`".contains(c))
            .next()?;
        (position > 0).then_some((position, url))
    })
}
