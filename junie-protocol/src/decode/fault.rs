//! Every way that a turn can fail, with its code and its wording.

use crate::events::Problem;

const CHECK_VERSION: &str = "Check the Junie version with `junie-adapter doctor`.";

/// Texts are already redacted and shortened.
#[derive(Clone, Debug)]
pub(crate) enum Fault {
    CliError(String),
    ProcessExit(String),
    TurnTimeout,
    IdleTimeout,
    EmptyStream,
    IncompleteStream,
    NoSessionRecord,
    ForgottenSession,
    BlankSessionId,
    SessionIdMismatch,
    SessionIdChanged,
    UnknownTerminal {
        line: u64,
        kind: String,
    },
    RecordTooLarge {
        line: u64,
        limit: usize,
    },
    InvalidJson {
        line: u64,
        column: usize,
    },
    /// Broken JSON that began as a `result`, or that the end of the stream cut off.
    Truncated {
        line: u64,
    },
    InvalidEvent {
        line: u64,
        fault: String,
    },
    MissingType {
        line: u64,
    },
    InvalidResult {
        line: u64,
        fault: String,
    },
}

impl Fault {
    /// A bad ending is often the symptom of a failure that Junie is about to report.
    pub(crate) fn may_be_a_symptom(&self) -> bool {
        matches!(self, Self::InvalidResult { .. } | Self::Truncated { .. })
    }

    pub(crate) fn problem(&self) -> Problem {
        Problem::fatal(self.code(), self.message())
    }

    fn code(&self) -> &'static str {
        match self {
            Self::CliError(_) => junie_codes::CLI_ERROR,
            Self::ProcessExit(_) => junie_codes::PROCESS_EXIT,
            Self::TurnTimeout => junie_codes::TURN_TIMEOUT,
            Self::IdleTimeout => junie_codes::IDLE_TIMEOUT,
            Self::EmptyStream => junie_codes::PROTOCOL_EMPTY_STREAM,
            Self::IncompleteStream => junie_codes::PROTOCOL_INCOMPLETE_STREAM,
            Self::NoSessionRecord | Self::ForgottenSession => junie_codes::SESSION_ID_MISSING,
            Self::BlankSessionId => junie_codes::PROTOCOL_SESSION_ID_MISSING,
            Self::SessionIdMismatch => junie_codes::PROTOCOL_SESSION_ID_MISMATCH,
            Self::SessionIdChanged => junie_codes::PROTOCOL_SESSION_ID_CHANGED,
            Self::UnknownTerminal { .. } => junie_codes::PROTOCOL_UNKNOWN_TERMINAL,
            Self::RecordTooLarge { .. } => junie_codes::PROTOCOL_RECORD_TOO_LARGE,
            Self::InvalidJson { .. } | Self::Truncated { .. } => junie_codes::PROTOCOL_INVALID_JSON,
            Self::InvalidEvent { .. } => junie_codes::PROTOCOL_INVALID_EVENT,
            Self::MissingType { .. } => junie_codes::PROTOCOL_MISSING_TYPE,
            Self::InvalidResult { .. } => junie_codes::PROTOCOL_INVALID_RESULT,
        }
    }

    fn message(&self) -> String {
        match self {
            Self::CliError(text) if text.is_empty() => {
                "Junie reported an error and gave no reason.".to_owned()
            }
            Self::CliError(text) => format!("Junie reported an error: {text}"),
            Self::ProcessExit(how) => format!("Junie {how}."),
            Self::TurnTimeout => "The turn ran past its time limit, so Junie was stopped. \
                 Raise `--timeout` or `limits.turnTimeout`, or split the task."
                .to_owned(),
            Self::IdleTimeout => "Junie was silent for too long and was stopped. \
                 Raise `limits.idleTimeout` if its steps need more time."
                .to_owned(),
            Self::EmptyStream => format!("Junie wrote no json-stream record. {CHECK_VERSION}"),
            Self::IncompleteStream => "Junie's stream ended without a `result` record. \
                 Look over the project for unfinished edits, then try again."
                .to_owned(),
            Self::NoSessionRecord => format!(
                "Junie sent no `session` record, so this turn cannot be resumed. {CHECK_VERSION}"
            ),
            Self::ForgottenSession => "Junie sent no `session` record, which means that it no \
                 longer knows the session to resume. Start a new session."
                .to_owned(),
            Self::BlankSessionId => {
                format!("Junie's `session` record has no usable `sessionId`. {CHECK_VERSION}")
            }
            Self::SessionIdMismatch => {
                "Junie opened a different session from the one that it was asked to resume. \
                 The stored id is unchanged; try again, or start a new session."
                    .to_owned()
            }
            Self::SessionIdChanged => "Junie changed its session id in the middle of the turn. \
                 Try again, or start a new session."
                .to_owned(),
            Self::UnknownTerminal { line, kind } => format!(
                "Line {line} of Junie's stream has the unknown type `{kind}`, \
                 which may mean that the turn failed or ended. {CHECK_VERSION}"
            ),
            Self::RecordTooLarge { line, limit } => format!(
                "Line {line} of Junie's stream is longer than {limit} bytes. \
                 Raise `limits.maxRecordBytes` to accept it."
            ),
            Self::InvalidJson { line, column } => format!(
                "Line {line} of Junie's stream is not valid JSON at column {column}. \
                 Each record must be one whole line. {CHECK_VERSION}"
            ),
            Self::Truncated { line } => format!(
                "Line {line} of Junie's stream is a broken or cut-off JSON record. \
                 Look over the project for unfinished edits, then try again."
            ),
            Self::InvalidEvent { line, fault } => {
                format!(
                    "Line {line} of Junie's stream is not a valid record: {fault}. {CHECK_VERSION}"
                )
            }
            Self::MissingType { line } => {
                format!("Line {line} of Junie's stream has no `type`. {CHECK_VERSION}")
            }
            Self::InvalidResult { line, fault } => format!(
                "Line {line} of Junie's stream is a malformed `result`: {fault}. {CHECK_VERSION}"
            ),
        }
    }
}
