//! Removes the values that the caller knows to be secret, from text and from streams.

pub(crate) mod handover;
pub(crate) mod named;
pub(crate) mod search;
pub(crate) mod secrets;
pub(crate) mod stream;
pub(crate) mod weak;
