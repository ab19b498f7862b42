#![doc = include_str!("../README.md")]

mod error;
mod json;
mod numbers;
mod read;
mod text;
mod yaml;

pub use error::DocumentError;
pub use read::{MAX_DOCUMENT_BYTES, read_document, read_document_as_typed};
pub use text::{TextError, decoded, read_lossy_text, read_text, read_text_file};
