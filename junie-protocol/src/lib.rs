#![doc = include_str!("../README.md")]

mod decode;
mod error;
mod events;
mod id;
mod outcome;
mod report;
mod version;
mod words;

pub use decode::{Decoder, Directive};
pub use error::Error;
pub use events::{
    Change, ChangeKind, Content, DeniedCall, Event, EventSink, Exit, Init, Message, Operation,
    Problem, ReadEvent, ToolInput, ToolResult, ToolUse, TurnResult, TurnStatus, UnknownEvent,
    Usage, Verdict,
};
pub use id::{ConfirmedId, NativeId};
pub use outcome::{Completion, Ending, Failure, Outcome};
pub use report::Report;
pub use version::CliVersion;
pub use words::{AgentMode, Effort, Mode, PermissionMode, Provider};
