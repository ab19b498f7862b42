#![doc = include_str!("../README.md")]

mod bom;
mod cleanup;
mod cost;
mod error;
mod find;
mod folders;
mod history;
mod id_file;
mod lock;
mod notes;
mod recorder;
mod session;
mod settings;
mod state_folder;
mod summary;
mod turn;

pub use cleanup::{
    CloseTurn, Janitor, JanitorProgram, KeySearch, janitor_if_invoked, janitor_with_if_invoked,
    search_for_keys,
};
pub use error::Error;
pub use find::SessionInfo;
pub use history::{History, HistoryRecord, RecordedTurn};
pub use id_file::SessionEntry;
pub(crate) use lock::JanitorProcess;
pub use lock::SessionLock;
pub use recorder::{Recorder, SessionRecords, TurnStart};
pub use session::StoredSession;
pub use settings::SessionSettings;
pub use state_folder::state_folder;
pub use summary::SessionSummary;
pub use turn::OpenTurn;
