//! What the decoder asks of its caller.

use std::time::Duration;

/// What the caller must do about Junie's process. The list is closed, so none can be overlooked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "a Junie that is not stopped after a fatal error goes on editing unseen"]
pub enum Directive {
    /// Let it work.
    Continue,
    /// The turn has failed, and Junie may be about to say why, or what it cost. Keep feeding the decoder, and
    /// stop Junie unless it exits within this time of the first such directive.
    StopAfter(Duration),
    /// The turn has failed. Stop Junie now.
    Stop,
}
