#![doc = include_str!("../README.md")]

mod decoder;
mod error;
mod event;
mod fault;
mod framing;
mod id;
mod outcome;
mod quote;
mod result;
mod surrogates;
mod turn;
mod unknown;
mod verdict;
mod version;
mod wire;
mod words;

pub use decoder::{Decoder, Directive};
pub use error::Error;
pub use event::{
    Content, Event, EventSink, Exit, Init, Message, Problem, ToolInput, ToolResult, ToolUse, Usage,
};
pub use id::{ConfirmedId, NativeId};
pub use outcome::{Change, ChangeKind, Completion, Ending, Failure, Outcome};
pub use version::CliVersion;
pub use words::{AgentMode, Effort, Mode, PermissionMode, Provider};
