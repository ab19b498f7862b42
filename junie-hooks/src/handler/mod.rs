//! What a host's own code is asked, and what it answers.

pub(crate) mod contract;
pub(crate) mod input;
pub(crate) mod output;
