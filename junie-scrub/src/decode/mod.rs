//! Sees through the encodings and escape codes that can hide a secret.

pub(crate) mod encoding;
pub(crate) mod escapes;
pub(crate) mod terminal;
