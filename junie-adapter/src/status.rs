//! The program's exit status.

use std::io;
use std::process::ExitCode;

use junie_session::{Error, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Success = 0,
    Failed = 1,
    Refused = 2,
    Cancelled = 130,
}

impl Status {
    pub(crate) fn of(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Completed(_) => Self::Success,
            Outcome::Cancelled => Self::Cancelled,
            _ => Self::Failed,
        }
    }

    /// This status, unless the output was lost. A reader that stopped reading wanted no more.
    pub(crate) fn after_writing(self, written: io::Result<()>) -> Self {
        match written {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                let message = format!("cannot write the output: {cause}; check where it goes");
                crate::view::report_refusal(
                    &Error::new("junie_output_failed", message),
                    &Default::default(),
                );
                Self::Failed
            }
            _ => self,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

pub(crate) fn out_of_resources(cause: io::Error) -> Error {
    let message =
        format!("the system refused a resource: {cause}; check the limits on files and threads");
    Error::new("junie_internal_error", message)
}
