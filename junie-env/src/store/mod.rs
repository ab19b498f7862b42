//! What a session keeps between turns, and the lock that guards it.

mod bom;
mod find;
mod history;
mod id_file;
mod lock;
mod recorder;
mod summary;

pub use find::SessionInfo;
pub use history::{History, HistoryRecord, RecordedTurn, RecordedVerdict};
pub use id_file::SessionEntry;
pub(crate) use lock::JanitorProcess;
pub use lock::SessionLock;
pub use recorder::{Recorder, SessionRecords, TurnStart};
pub use summary::SessionSummary;
