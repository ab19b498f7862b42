//! Questions to a person, and the answers that last for a session.

pub(crate) mod question;
pub(crate) mod queue;
pub(crate) mod remembered;
