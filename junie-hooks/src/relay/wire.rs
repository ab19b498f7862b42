//! What a relay and its gate say to each other.
//!
//! A request is the event's name, a space, the payload's length, LF and the payload. The answer is
//! one line, after any number of [`STILL_DECIDING`]. A relay that has passed it on just hangs up.

use std::time::Duration;

use crate::native::events::Kind;

pub(crate) const MAX_PAYLOAD_BYTES: usize = 16 << 20;
pub(crate) const MAX_HEADER_BYTES: u64 = 64;

/// From the gate. It is JSON's white space, so a relay that does not know it does no harm.
pub(crate) const STILL_DECIDING: u8 = b' ';
/// From the relay: it has denied the call itself, because the gate was silent.
pub(crate) const GAVE_UP: u8 = b'g';
/// From the relay: Junie no longer waited for the answer.
pub(crate) const UNHEARD: u8 = b'u';

/// Covers the relay's patience with a gate that freezes just before its own deadline.
const MARGIN: Duration = Duration::from_secs(10);
/// Three such waits, in milliseconds, still fit the JVM's `int`.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub(crate) fn header(kind: Kind, length: usize) -> String {
    format!("{} {length}\n", kind.name())
}

pub(crate) fn parse_header(header: &str) -> Option<(Kind, usize)> {
    let (name, length) = header.strip_suffix('\n')?.split_once(' ')?;
    Some((Kind::named(name)?, length.parse().ok()?))
}

/// How much longer than its handlers the gate may take to answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ExtraTime {
    pub(crate) for_tool_calls: Option<Duration>,
    pub(crate) for_checks: Option<Duration>,
}

impl ExtraTime {
    pub(crate) fn of(self, kind: Kind) -> Option<Duration> {
        match kind {
            Kind::PreToolUse => self.for_tool_calls,
            Kind::Stop => self.for_checks,
            Kind::SessionStart | Kind::StopFailure | Kind::SessionEnd => None,
        }
    }

    pub(crate) fn junie_timeout(self, kind: Kind) -> Duration {
        kind.junie_timeout() + self.of(kind).map_or(Duration::ZERO, |extra| extra + MARGIN)
    }
}
