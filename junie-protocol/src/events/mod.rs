//! What a host sees of a turn. Every type here serializes to One Works' event format.

mod change;
mod event;
mod init;
mod message;
mod operation;
mod problem;
mod read;
mod turn_result;
mod usage;
mod verdict;

pub use change::{Change, ChangeKind};
pub use event::{Event, EventSink};
pub use init::Init;
pub use message::{Content, Message, ToolInput, ToolResult, ToolUse};
pub use operation::Operation;
pub use problem::{Exit, Problem};
pub use read::{ReadEvent, UnknownEvent};
pub use turn_result::{DeniedCall, TurnResult, TurnStatus};
pub use usage::Usage;
pub use verdict::Verdict;
