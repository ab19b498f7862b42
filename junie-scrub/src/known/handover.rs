//! Carries known values to another process of the same build.

use std::fmt::Write;

use secrecy::{ExposeSecret, SecretString};
use zeroize::Zeroizing;

use crate::KnownSecrets;
use crate::decode::encoding::Encoding;
use crate::known::named::NamedValue;

/// Tells a whole line from one that was cut short.
const END: &str = "end";

impl KnownSecrets {
    /// Every value, as one line of ASCII for a private pipe. It is encoded, not encrypted.
    pub fn export(&self) -> SecretString {
        let plain = self.search.secrets.iter().map(|value| ("", value));
        let named = self.named.iter().map(|known| (&*known.name, &known.value));
        let entries = plain.chain(named);
        let lengths = entries
            .clone()
            .map(|(name, value)| 2 * (name.len() + value.expose_secret().len() + 1));
        // A buffer that never moves leaves no copy behind.
        let mut line = Zeroizing::new(String::with_capacity(lengths.sum::<usize>() + END.len()));
        for (name, value) in entries {
            for (text, separator) in [(name, '='), (value.expose_secret(), ',')] {
                for byte in text.bytes() {
                    let _ = write!(line, "{byte:02x}");
                }
                line.push(separator);
            }
        }
        line.push_str(END);
        line.as_str().into()
    }

    /// The values of [`KnownSecrets::export`], or `None` if `line` is not all of its result.
    pub fn import(line: &str) -> Option<Self> {
        let decode = |digits: &str| Encoding::Hex { skip: 0 }.decode(digits.as_bytes());
        let (mut plain, mut named) = (Vec::new(), Vec::new());
        for entry in line.trim_end().strip_suffix(END)?.split_terminator(',') {
            let (name, value) = entry.split_once('=')?;
            let (name, value) = (decode(name), decode(value));
            match (str::from_utf8(&name).ok()?, str::from_utf8(&value).ok()?) {
                ("", value) => plain.push(value.into()),
                (name, value) => named.push(NamedValue::new(name, value)?),
            }
        }
        Some(Self::new(plain).with_named(named))
    }
}
