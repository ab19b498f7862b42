//! The program's exit status.

use std::io;
use std::process::ExitCode;

use junie_protocol::TurnStatus;
use junie_session::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Success = 0,
    Failed = 1,
    Refused = 2,
    Cancelled = 130,
}

impl Status {
    pub(crate) fn of(turn: TurnStatus) -> Self {
        match turn {
            TurnStatus::Completed => Self::Success,
            TurnStatus::Cancelled => Self::Cancelled,
            TurnStatus::Refused => Self::Refused,
            _ => Self::Failed,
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
    Error::new(junie_codes::INTERNAL_ERROR, message).caused_by(cause)
}
