//! The record of a session's turns: JSON lines that are only ever appended.

mod paths;
mod read;
mod recap;
mod record;
mod shorten;
mod write;

pub use read::History;
pub use record::{HistoryRecord, RecordedTurn};
pub(super) use write::Writer;
