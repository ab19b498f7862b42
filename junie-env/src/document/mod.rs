//! Reads settings as people write them: JSON, JSON with comments, or YAML.

mod error;
mod json;
mod read;
mod yaml;

pub use error::DocumentError;
pub use read::{MAX_DOCUMENT_BYTES, read_document, read_document_as_typed};

/// What becomes of a number such as `1.20`, which JSON's data model would change.
#[derive(Clone, Copy, PartialEq)]
enum Numbers {
    Parsed,
    AsTyped,
}

/// The most maps and lists that may lie one within another.
const MAX_DEPTH: usize = 64;
