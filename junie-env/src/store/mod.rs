//! What a session keeps between turns, and the lock that guards it.

mod id_file;
mod lock;

pub use lock::SessionLock;
