//! Reads settings as people write them: JSON, JSON with comments, or YAML.

mod error;
mod json;
mod numbers;
mod read;
mod yaml;

pub use error::DocumentError;
pub use read::{MAX_DOCUMENT_BYTES, read_document, read_document_as_typed};
