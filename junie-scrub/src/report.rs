//! What was removed, and why. Never the value.

use std::fmt;

/// The result of a scrub with its report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scrubbed<T> {
    /// What is safe to keep.
    pub output: T,
    /// One entry for each value that was dropped or changed.
    pub report: Vec<Removal>,
}

impl Scrubbed<String> {
    /// Keeps all that `scrub` hands to its output and its report.
    pub(crate) fn collect<E>(
        scrub: impl FnOnce(&mut dyn FnMut(&str), &mut dyn FnMut(&Removal)) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut output, mut report) = (String::new(), Vec::new());
        let mut note = |removal: &Removal| report.push(removal.clone());
        scrub(&mut |piece| output.push_str(piece), &mut note)?;
        Ok(Self { output, report })
    }
}

/// One dropped or changed value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Removal {
    /// A JSON pointer into the input. A key that is itself secret shows as the marker.
    pub pointer: String,
    /// The first rule that applied.
    pub rule: Rule,
}

/// Why something was taken for a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// It is a known value, in some encoding, or too costly to tell from one.
    KnownValue,
    /// Its key names a credential.
    CredentialName,
    /// It is a scalar directly under `byok`.
    Byok,
    /// It has the form of a vendor's token or of a private key.
    TokenShape,
    /// It follows a credential's name in an assignment, header, flag or URL.
    Assignment,
    /// It is the user and password of a URL.
    UrlUserinfo,
    /// It is nested or encoded too deeply to examine.
    Unexamined,
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::KnownValue => "known-value",
            Self::CredentialName => "credential-name",
            Self::Byok => "byok",
            Self::TokenShape => "token-shape",
            Self::Assignment => "assignment",
            Self::UrlUserinfo => "url-userinfo",
            Self::Unexamined => "unexamined",
        })
    }
}
