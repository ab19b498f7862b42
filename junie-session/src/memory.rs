//! What one turn of a session leaves for the next.

use crate::Continuation;
use crate::redactor::Redactor;

/// Holding it is having the turn.
pub(crate) struct Memory {
    pub(crate) redactor: Redactor,
    pub(crate) continuation: Continuation,
    pub(crate) is_first_turn: bool,
}
