//! Junie's own wire format.

pub(crate) mod events;
pub(crate) mod payload;
