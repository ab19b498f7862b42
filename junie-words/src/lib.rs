#![doc = include_str!("../README.md")]

use std::fmt;

use serde::{Deserialize, Deserializer, de};

/// Declares an enum whose values are words, with its parsing, printing and serde.
///
/// After the name come what to call a value in a message, and the error's code. A variant's word may
/// be followed by `| "alias"`. The [crate's page](crate) has an example.
#[macro_export]
macro_rules! words {
    (
        $(#[$meta:meta])*
        $name:ident, $what:literal, $code:path {
            $($(#[$variant_meta:meta])* $variant:ident = $word:literal $(| $alias:literal)*,)+
        }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ::serde::Serialize)]
        $(#[$meta])*
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            /// Every value, in the order that messages and schemas list them.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The word as configs and flags spell it.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::UnknownWord;

            fn from_str(typed: &str) -> Result<Self, Self::Err> {
                $(if $crate::is_same_word(typed, $word) $(|| $crate::is_same_word(typed, $alias))* {
                    return Ok(Self::$variant);
                })+
                Err($crate::UnknownWord { what: $what, code: $code, accepted: &[$($word),+] })
            }
        }

        impl<'de> ::serde::Deserialize<'de> for $name {
            fn deserialize<D: ::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::deserialize(deserializer, &[$($word),+])
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }
    };
}

/// Whether two words are the same, apart from letter case, `-`, `_` and spaces.
pub fn is_same_word(one: &str, other: &str) -> bool {
    letters(one).eq(letters(other))
}

fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars()
        .filter(|letter| !matches!(letter, '-' | '_') && !letter.is_whitespace())
        .map(|letter| letter.to_ascii_lowercase())
}

/// Reads a word for [`words!`]. The error lists `accepted`, and never repeats the input.
///
/// # Errors
///
/// If the value is not a string, or is none of the words.
pub fn deserialize<'de, D: Deserializer<'de>, T: std::str::FromStr>(
    deserializer: D,
    accepted: &'static [&'static str],
) -> Result<T, D::Error> {
    let word = String::deserialize(deserializer).ok();
    word.and_then(|word| word.parse().ok())
        .ok_or_else(|| de::Error::unknown_variant("…", accepted))
}

/// A word that is not in its table. It does not hold the word, which could be a misplaced secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownWord {
    /// What was to be named, such as `provider`.
    pub what: &'static str,
    /// The stable code to branch on.
    pub code: &'static str,
    /// The words of the table.
    pub accepted: &'static [&'static str],
}

impl UnknownWord {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        self.code
    }
}

impl fmt::Display for UnknownWord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, accepted) = (self.what, self.accepted.join(", "));
        write!(formatter, "unsupported {what}; use one of: {accepted}")
    }
}

impl std::error::Error for UnknownWord {}
