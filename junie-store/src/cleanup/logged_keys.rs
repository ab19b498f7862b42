//! Finds the keys of a crashed turn, which may have been rotated since and so are unknown here.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use junie_env::AUTH_VARIABLES;
use junie_scrub::KnownSecrets;
use memchr::memmem;

use super::mask::{self, CHUNK};

/// Room for a name and its value, which neighbouring chunks share.
const OVERLAP: usize = 8 * 1024;
const MIN_KEY_BYTES: usize = 16;
const MAX_KEYS: usize = 64;

/// The values that stand next to an authentication variable's name.
pub(crate) fn find(files: &[PathBuf]) -> KnownSecrets {
    let mut keys = Vec::new();
    for file in files {
        // Masking reports a file that cannot be read.
        let _ = scan(file, &mut keys);
    }
    KnownSecrets::new(keys.into_iter().map(Into::into))
}

fn scan(path: &Path, keys: &mut Vec<String>) -> io::Result<()> {
    let mut file = mask::open(path)?;
    let mut window = Vec::new();
    loop {
        let is_last = file.by_ref().take(CHUNK as u64).read_to_end(&mut window)? < CHUNK;
        let settled = if is_last {
            window.len()
        } else {
            window.len() - OVERLAP
        };
        for name in AUTH_VARIABLES {
            let starts = memmem::find_iter(&window, name).take_while(|&start| start < settled);
            for key in starts.filter_map(|start| value_after(&window[start + name.len()..])) {
                if keys.len() < MAX_KEYS && !keys.iter().any(|known| known == key) {
                    keys.push(key.to_owned());
                }
            }
        }
        if is_last {
            return Ok(());
        }
        window.drain(..settled);
    }
}

/// Reads `=key`, `": "key"` or `", "value": "key"`. A key is long and has a digit, unlike prose.
fn value_after(text: &[u8]) -> Option<&str> {
    let text = skip(text, b"\\\"' ,");
    let text = skip(text.strip_prefix(b"value").unwrap_or(text), b"\\\"' ");
    let text = skip(
        text.strip_prefix(b"=").or(text.strip_prefix(b":"))?,
        b"\\\"' ",
    );
    let length = text
        .iter()
        .take(OVERLAP)
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.=+/~".contains(byte))
        .count();
    let key = &text[..length];
    (length >= MIN_KEY_BYTES && key.iter().any(u8::is_ascii_digit))
        .then(|| str::from_utf8(key).ok())?
}

fn skip<'t>(text: &'t [u8], filler: &[u8]) -> &'t [u8] {
    &text[text.iter().take_while(|byte| filler.contains(byte)).count()..]
}
