//! Tells a tool's settings from its credentials. Nothing here touches a file.

use std::borrow::Cow;
use std::sync::LazyLock;

use junie_scrub::{KnownSecrets, Scrub, Scrubber, is_credential_name};
use regex::{Captures, Regex};

/// A URL's scheme, and the login after it. A password may have a slash, unless it reads as a port.
static LOGIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"([A-Za-z][A-Za-z0-9+.-]*://)([^/\s]*|[^/\s:@]+:\d*[^/\s\d@][^\s@]*)@")
});
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:(?:Bearer|Basic|token) )?\$\{[A-Za-z_][A-Za-z0-9_.-]*\??\}$"));

/// Compiles a pattern that is written in this crate.
#[expect(clippy::expect_used, reason = "the tests use every pattern")]
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a fixed pattern is valid")
}

/// What may be shared of one setting.
pub(crate) enum Shareable {
    Whole,
    /// Its URLs without their secrets. Dropping a private registry would lead to the public one.
    Part(String),
    Nothing,
}

/// Judges settings by their names, the form of their values, and the turn's known keys.
pub(crate) struct Credentials {
    scrubber: Scrubber,
    known: KnownSecrets,
}

impl Credentials {
    pub(crate) fn new(known: KnownSecrets) -> Self {
        Self {
            scrubber: Scrubber::new(known.clone()),
            known,
        }
    }

    /// With an empty `name`, the value alone decides.
    pub(crate) fn judge(&self, name: &str, value: &str) -> Shareable {
        // SonarQube's old name for its token.
        let is_secret = is_credential_name(name) || name.ends_with("sonar.login");
        if is_secret && !is_harmless(value) {
            return Shareable::Nothing;
        }
        let rest = without_logins(value);
        // What is left of a login is a reference or a user's name, which the scrubber would take.
        let bare = LOGIN.replace_all(&rest, "$1");
        let scrubbed = self.scrubber.scrub(&bare);
        if scrubbed != bare {
            let is_url = scrubbed.contains("://") && !scrubbed.contains(char::is_whitespace);
            match is_url {
                true => Shareable::Part(scrubbed.into_owned()),
                false => Shareable::Nothing,
            }
        } else if rest == value {
            Shareable::Whole
        } else {
            Shareable::Part(rest.into_owned())
        }
    }

    /// A whole file without the turn's keys, which may also stand where no value is expected.
    pub(crate) fn without_keys(&self, content: Vec<u8>) -> Vec<u8> {
        match self.known.found_in(&content) {
            true => (self
                .known
                .scrub(&String::from_utf8_lossy(&content))
                .as_bytes())
            .to_vec(),
            false => content,
        }
    }

    /// `text` with a marker for whatever looks like a credential, for a message.
    pub(crate) fn redact(&self, text: &str) -> String {
        self.scrubber.scrub(&without_logins(text)).into_owned()
    }
}

/// Whether a value holds no secret, whatever its name: a switch, or a reference to a variable.
fn is_harmless(value: &str) -> bool {
    let value = value.trim();
    let is_switch = |word: &&str| word.eq_ignore_ascii_case(value);
    ["", "true", "false"].iter().any(is_switch) || REFERENCE.is_match(value)
}

fn without_logins(text: &str) -> Cow<'_, str> {
    LOGIN.replace_all(text, |url: &Captures<'_>| {
        let (whole, [scheme, login]) = url.extract();
        let stays = match login.split_once(':') {
            Some((_, password)) => REFERENCE.is_match(password),
            // Over HTTP, a name alone is often a token.
            None => scheme.contains("ssh") || REFERENCE.is_match(login),
        };
        if stays { whole } else { scheme }.to_owned()
    })
}
