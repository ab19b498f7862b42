//! Reads and writes a session's `settings.json`.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use junie_env::files::{self, Durability, FileError};
use junie_protocol::Event;

use super::SessionSettings;
use crate::bom::without_bom;
use crate::error::Error;
use crate::history::HistoryRecord;
use crate::session::StoredSession;

/// More than a command line can hold.
const MAX_FILE_BYTES: u64 = 16 << 20;

impl StoredSession {
    /// The settings that the session remembers. A new session has none.
    ///
    /// # Errors
    ///
    /// [`Error::SettingsDamaged`], or [`Error::Io`] if the file cannot be read.
    pub fn settings(&self) -> Result<SessionSettings, Error> {
        let path = self.settings_file();
        let mut bytes = Vec::new();
        let file = files::open_regular(&path, File::options().read(true));
        match file.and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)) {
            Ok(_) => serde_json::from_slice(without_bom(&bytes))
                .map_err(|_| Error::SettingsDamaged(path)),
            Err(_) if path.is_symlink() => Err(Error::SettingsDamaged(path)),
            Err(_) if !path.exists() => Ok(self.settings_of_format_2()),
            Err(cause) => Err(FileError::of("read", &path)(cause).into()),
        }
    }

    /// Replaces them. Call it while the session is locked.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or a path is not UTF-8.
    pub fn write_settings(&self, settings: &SessionSettings) -> Result<(), FileError> {
        let path = self.settings_file();
        let text = serde_json::to_string_pretty(settings).map_err(io::Error::from);
        let text = text.map_err(FileError::of("write", &path))?;
        files::write(&path, &text, Durability::Scratch)
    }

    /// Format 2 kept no settings, but its history shows whether the last turn could write.
    fn settings_of_format_2(&self) -> SessionSettings {
        let records = self.history().into_iter().flatten().map_while(Result::ok);
        let last_init = records.filter_map(|record| match record {
            HistoryRecord::Event(event) => match *event {
                Event::Init(init) => Some(init),
                _ => None,
            },
            _ => None,
        });
        let mut settings = SessionSettings::default();
        let mode = last_init.last().and_then(|init| init.sandbox);
        if let Some(mode) = mode.filter(|mode| mode == "read-only") {
            settings.keys.insert("sandbox.mode".to_owned(), mode.into());
        }
        settings
    }

    fn settings_file(&self) -> PathBuf {
        self.root().join("settings.json")
    }
}
