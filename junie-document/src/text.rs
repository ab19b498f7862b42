//! Reads text as editors save it, up to a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Why no text was read. The message is meant to follow the file's name.
#[derive(Debug, thiserror::Error)]
pub enum TextError {
    /// The system's own error.
    #[error("cannot be read: {0}; check its path")]
    Unreadable(#[from] io::Error),
    /// It is longer than this many bytes.
    #[error("is over {} MiB; check that it is the right one", .0 >> 20)]
    TooLarge(usize),
    /// It is neither UTF-8 nor UTF-16 with a byte order mark.
    #[error("is not UTF-8 text; save it as UTF-8")]
    NotText,
    /// It has a NUL byte.
    #[error("is binary, since it has a NUL byte; give text, as UTF-8 or as UTF-16 with a BOM")]
    Binary,
}

impl TextError {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unreadable(_) => junie_codes::INPUT_UNREADABLE,
            Self::TooLarge(_) => junie_codes::INPUT_TOO_LARGE,
            Self::NotText | Self::Binary => junie_codes::INPUT_NOT_TEXT,
        }
    }
}

/// Turns UTF-16 with a byte order mark, which Windows PowerShell saves, into UTF-8, and drops the
/// mark. Any other bytes pass as they are.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}

/// All of `source`, which must be at most `limit` bytes of UTF-8.
///
/// # Errors
///
/// If it cannot be read, is too long, or is not UTF-8. It stops reading at the limit.
pub fn read_text(source: impl Read, limit: usize) -> Result<String, TextError> {
    String::from_utf8(read_bytes(source, limit)?).map_err(|_| TextError::NotText)
}

/// Like [`read_text`], with U+FFFD for what is not UTF-8. A diff has the encodings of all its files.
///
/// # Errors
///
/// If it cannot be read, is too long, or has a NUL byte.
pub fn read_lossy_text(source: impl Read, limit: usize) -> Result<String, TextError> {
    let bytes = read_bytes(source, limit)?;
    if bytes.contains(&0) {
        return Err(TextError::Binary);
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn read_bytes(source: impl Read, limit: usize) -> Result<Vec<u8>, TextError> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(TextError::TooLarge(limit));
    }
    Ok(bytes)
}

/// The [`decoded`] text of a file.
///
/// # Errors
///
/// As [`read_text`].
pub fn read_text_file(file: &Path, limit: usize) -> Result<String, TextError> {
    read_text(decoded(File::open(file)?), limit)
}
