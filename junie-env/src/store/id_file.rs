//! One Works' cache entry for the native session id.

use std::path::PathBuf;
use std::{fs, io};

use junie_protocol::{ConfirmedId, NativeId};
use serde_json::{Map, Value, json};

use crate::files::{self, Durability};
use crate::{Error, SessionDir};

const ID_KEY: &str = "junieSessionId";

impl SessionDir {
    /// The file that holds the native id.
    pub fn id_file(&self) -> PathBuf {
        self.caches
            .join(&self.segment)
            .join(&self.segment)
            .join("adapter.junie.session.json")
    }

    /// The id of the last successful turn, if there was one.
    pub fn read_id(&self) -> Result<Option<NativeId>, Error> {
        let file = self.id_file();
        let bytes = match fs::read(&file) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(Error::io("read", &file))?,
        };
        let json = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes);
        let entry = serde_json::from_slice::<Map<String, Value>>(json).ok();
        let id = entry.and_then(|entry| entry.get(ID_KEY)?.as_str()?.parse().ok());
        id.map(Some).ok_or(Error::CacheCorrupt(file))
    }

    /// Stores the id atomically and durably.
    pub fn write_id(&self, id: &ConfirmedId) -> Result<(), Error> {
        if self
            .read_id()
            .is_ok_and(|stored| stored.as_ref() == Some(id.native()))
        {
            return Ok(());
        }
        let entry =
            json!({ ID_KEY: id.native().as_str(), "title": format!("OneWorks:{}", self.name()) });
        files::write(&self.id_file(), &format!("{entry:#}"), Durability::Synced)
    }
}
