//! One Works' cache entry for the native session id.

use std::{fs, io};

use junie_env::SessionName;
use junie_env::files::{self, Durability, FileError};
use junie_protocol::{ConfirmedId, NativeId};
use serde::Serialize;
use serde_json::{Value, json};

use crate::bom::without_bom;
use crate::error::Error;
use crate::session::StoredSession;

/// One Works' cache entry for a session.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct SessionEntry {
    /// Junie's own id.
    junie_session_id: String,
    /// `OneWorks:` and the session's name.
    title: String,
}

impl SessionEntry {
    /// The entry to store after a successful turn.
    pub fn new(session: &SessionName, id: &ConfirmedId) -> Self {
        Self {
            junie_session_id: id.native().to_string(),
            title: format!("OneWorks:{session}"),
        }
    }

    /// The id in a stored entry, if it has a usable one. Its other fields do not matter.
    pub fn id_in(entry: &Value) -> Option<NativeId> {
        entry.get("junieSessionId")?.as_str()?.parse().ok()
    }
}

impl StoredSession {
    /// The id of the last successful turn, if there was one.
    ///
    /// # Errors
    /// [`Error::CacheCorrupt`] if the file holds no id, or [`Error::Io`] if it cannot be read.
    pub fn read_id(&self) -> Result<Option<NativeId>, Error> {
        let file = self.id_file();
        let bytes = match fs::read(&file) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(FileError::of("read", &file))?,
        };
        let entry = serde_json::from_slice(without_bom(&bytes)).ok();
        let id = entry.as_ref().and_then(SessionEntry::id_in);
        id.map(Some).ok_or(Error::CacheCorrupt(file))
    }

    /// Stores the id atomically and durably.
    ///
    /// # Errors
    /// [`Error::Io`]. The file is then as it was.
    pub fn write_id(&self, id: &ConfirmedId) -> Result<(), Error> {
        if self
            .read_id()
            .is_ok_and(|stored| stored.as_ref() == Some(id.native()))
        {
            return Ok(());
        }
        let entry = json!(SessionEntry::new(self.name(), id));
        Ok(files::write(
            &self.id_file(),
            &format!("{entry:#}"),
            Durability::Synced,
        )?)
    }
}
