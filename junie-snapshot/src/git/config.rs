//! Git's config format.

use std::ops::Range;
use std::path::Path;

use super::repository::read_setting_file;

/// One `name = value` of a config file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// Such as `filter.lfs.clean`. The first and the last part are in lower case.
    pub key: String,
    /// Without quotes and escapes. A name that stands alone has the value `true`.
    pub value: String,
    /// Where the name and the value are in the file, up to the line's end.
    pub span: Range<usize>,
}

/// The settings of one file, in order. Includes are not followed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Config {
    /// The settings.
    pub settings: Vec<Setting>,
}

impl Config {
    /// A file that is missing or cannot be read has no settings.
    pub fn read(file: &Path) -> Self {
        Self::parse(&read_setting_file(file).unwrap_or_default())
    }

    /// Passes over what Git would refuse.
    pub fn parse(text: &[u8]) -> Self {
        let mut parser = Parser { text, at: 0 };
        let (mut section, mut settings) = (String::new(), Vec::new());
        while let Some(byte) = parser.peek() {
            match byte {
                b'#' | b';' => drop(parser.take_while(|byte| byte != b'\n')),
                b'[' => section = parser.section(),
                _ if byte.is_ascii_alphabetic() => settings.push(parser.setting(&section)),
                _ => parser.at += 1,
            }
        }
        Self { settings }
    }

    /// The last value of `key`, which is the one that counts.
    pub fn get(&self, key: &str) -> Option<&str> {
        let last = self.settings.iter().rfind(|setting| setting.key == key)?;
        Some(&last.value)
    }

    /// Whether `key` is set to one of Git's words for true.
    pub fn is_true(&self, key: &str) -> bool {
        let value = self.get(key).unwrap_or_default().to_ascii_lowercase();
        matches!(&*value, "true" | "yes" | "on" | "1")
    }
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
}

impl Parser<'_> {
    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    fn next_if(&mut self, is_wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let byte = self.peek().filter(|&byte| is_wanted(byte))?;
        self.at += 1;
        Some(byte)
    }

    fn next_in_line(&mut self) -> Option<u8> {
        self.next_if(|byte| byte != b'\n')
    }

    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> String {
        let start = self.at;
        while self.next_if(&is_wanted).is_some() {}
        String::from_utf8_lossy(&self.text[start..self.at]).into_owned()
    }

    fn skip_blanks(&mut self) {
        self.take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r'));
    }

    /// `[core]`, `[filter "lfs"]` or the older `[filter.lfs]`.
    fn section(&mut self) -> String {
        self.at += 1;
        let name = self.take_while(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte));
        let mut section = name.to_ascii_lowercase().into_bytes();
        self.skip_blanks();
        if self.next_if(|byte| byte == b'"').is_some() {
            section.push(b'.');
            while let Some(byte) = self.next_in_line().filter(|&byte| byte != b'"') {
                match byte {
                    b'\\' => section.extend(self.next_in_line()),
                    _ => section.push(byte),
                }
            }
        }
        String::from_utf8_lossy(&section).into_owned()
    }

    fn setting(&mut self, section: &str) -> Setting {
        let start = self.at;
        let name = self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        self.skip_blanks();
        let value = match self.next_if(|byte| byte == b'=') {
            Some(_) => self.value(),
            None => "true".to_owned(),
        };
        Setting {
            key: format!("{section}.{}", name.to_ascii_lowercase()),
            value,
            span: start..self.at,
        }
    }

    fn value(&mut self) -> String {
        self.skip_blanks();
        let (mut value, mut length_without_blanks, mut is_quoted) = (Vec::new(), 0, false);
        while let Some(byte) = self.next_in_line() {
            match byte {
                b'"' => is_quoted = !is_quoted,
                b'\\' => value.extend(self.escaped()),
                b'#' | b';' if !is_quoted => {
                    self.take_while(|byte| byte != b'\n');
                    break;
                }
                _ => value.push(byte),
            }
            if is_quoted || !byte.is_ascii_whitespace() {
                length_without_blanks = value.len();
            }
        }
        String::from_utf8_lossy(&value[..length_without_blanks]).into_owned()
    }

    /// `None` where the backslash continues the line.
    fn escaped(&mut self) -> Option<u8> {
        self.next_if(|byte| byte == b'\r');
        match self.next_if(|_| true)? {
            b'\n' => None,
            b'n' => Some(b'\n'),
            b't' => Some(b'\t'),
            b'b' => Some(8),
            byte => Some(byte),
        }
    }
}
