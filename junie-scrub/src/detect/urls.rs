//! Secrets in a URL's login and path. Its query and fragment are assignments.

use crate::decode::encoding::{MAX_FINDINGS, Span};
use crate::detect::commands::is_computed;
use crate::detect::names::sensitivity;
use crate::detect::shapes;
use crate::detect::values::{is_stand_in, looks_random};

/// Addresses whose path is the secret.
const WEBHOOKS: [&str; 2] = ["hooks.slack.com/services/", "discord.com/api/webhooks/"];

/// The `user:password@` of each URL that has a password, or a token for a user.
pub(crate) fn find_userinfo(text: &str) -> Vec<Span> {
    let userinfo = |(start, url): (usize, &str)| {
        let userinfo = login_of(url)?;
        let is_secret = match userinfo.split_once(':') {
            Some((user, password)) => {
                looks_random(user)
                    || password.starts_with('[')
                    || !(is_stand_in(password) || is_computed(password))
            }
            None => looks_random(userinfo) || userinfo == crate::MARKER,
        };
        is_secret.then_some(start..start + userinfo.len() + 1)
    };
    urls(text)
        .filter_map(userinfo)
        .take(MAX_FINDINGS + 1)
        .collect()
}

fn login_of(url: &str) -> Option<&str> {
    let authority = url.split(['/', '?', '#']).next()?;
    if let Some((login, _)) = authority.rsplit_once('@') {
        return Some(login);
    }
    // What cannot be a port is the start of a password with an unescaped `/`, `?` or `#`.
    let (_, port) = authority.split_once(':')?;
    let could_be_port = port.bytes().all(|byte| byte.is_ascii_digit()) || is_stand_in(port);
    let (login, _) = url.split_once('@')?;
    (!could_be_port && !authority.starts_with('[')).then_some(login)
}

/// The password in Go's `user:password@tcp(host)/database`.
pub(crate) fn find_in_data_sources(text: &str) -> Vec<Span> {
    let mut start = 0;
    let password = |part: &str| {
        start += part.len();
        let before = part.strip_suffix("@tcp(")?;
        let (_, password) = before.rsplit(char::is_whitespace).next()?.split_once(':')?;
        let end = start - "@tcp(".len();
        (!is_stand_in(password)).then_some(end - password.len()..end)
    };
    text.split_inclusive("@tcp(")
        .filter_map(password)
        .take(MAX_FINDINGS + 1)
        .collect()
}

/// Path segments such as the last one of `/token/…`.
pub(crate) fn find_in_paths(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    for (mut start, url) in urls(text) {
        let path = url.split(['?', '#']).next().unwrap_or_default();
        let is_webhook = WEBHOOKS.iter().any(|webhook| path.starts_with(webhook));
        let mut follows_name = false;
        for (index, segment) in path.split('/').enumerate() {
            if found.len() > MAX_FINDINGS {
                return found;
            }
            if (follows_name && (looks_random(segment) || shapes::has_vendor_prefix(segment)))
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
    let ends_url = |c: char| c.is_whitespace() || matches!(c, '"' | '<' | '>' | '`');
    let colons = memchr::memchr_iter(b':', text.as_bytes());
    let mut separators = colons
        .filter(|&at| text[at..].starts_with("://"))
        .peekable();
    std::iter::from_fn(move || {
        let start = separators.next()? + "://".len();
        let part = &text[start..separators.peek().copied().unwrap_or(text.len())];
        Some((start, part.split(ends_url).next()?))
    })
}
