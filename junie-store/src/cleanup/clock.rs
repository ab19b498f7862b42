//! Files are masked if they are newer than the turn's start, which takes a clock that only goes on.

use std::time::{Duration, Instant, SystemTime};

/// Less than the margin that file times get anyway.
const TOLERANCE: Duration = Duration::from_millis(10);

/// Notices when the system's clock is set back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClockWatch {
    wall: SystemTime,
    monotonic: Instant,
}

impl ClockWatch {
    pub(crate) fn start() -> Self {
        Self {
            wall: SystemTime::now(),
            monotonic: Instant::now(),
        }
    }

    /// The date from which files must be masked: `start`, or the earliest there is if the clock
    /// has been set back, since a new file can then have any date.
    pub(super) fn earliest(self, start: SystemTime) -> SystemTime {
        let expected = self.wall + self.monotonic.elapsed();
        let now = SystemTime::now() + TOLERANCE;
        match now < expected || now < start {
            true => SystemTime::UNIX_EPOCH + Duration::from_secs(24 * 60 * 60),
            false => start,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clock_that_went_back_widens_the_search() {
        let hour = Duration::from_secs(3600);
        let (steady, start) = (ClockWatch::start(), SystemTime::now() - hour);
        let set_back = ClockWatch {
            wall: steady.wall + hour,
            ..steady
        };
        assert_eq!(steady.earliest(start), start);
        assert!(set_back.earliest(start) < start - 1000 * hour);
        assert!(steady.earliest(start + 2 * hour) < start - 1000 * hour);
    }
}
