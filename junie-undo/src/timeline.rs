//! One session's records on disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use junie_snapshot::{Error, Snapshot, create_private_folder, write_atomically};
use serde::Deserialize;

use crate::archive::{Archive, file_name, paths_in};
use crate::record::{FORMAT, Record};

/// The recorded turns of one session. Only one of its turns or restores may run at a time.
#[derive(Clone, Debug)]
pub struct Timeline {
    pub(crate) archive: Archive,
    pub(crate) session: String,
    pub(crate) folder: PathBuf,
}

impl Archive {
    /// The turns of the session with this name.
    pub fn session(&self, name: &str) -> Timeline {
        Timeline {
            archive: self.clone(),
            session: name.to_owned(),
            folder: self.sessions().join(file_name(name.as_bytes())),
        }
    }
}

impl Timeline {
    /// What the agent must be told of undos and redos, because its memory does not rewind.
    pub fn news(&self) -> Option<String> {
        let news = fs::read_to_string(self.news_file()).ok()?;
        Some(news.trim_end().to_owned())
    }

    /// Says that the agent has had the [news](Timeline::news). At worst it is told twice.
    pub fn forget_news(&self) {
        let _ = fs::remove_file(self.news_file());
    }

    pub(crate) fn add_news(&self, line: &str) -> Result<(), Error> {
        append_line(&self.news_file(), line)
    }

    /// The positions of the records, the oldest first.
    pub(crate) fn positions(&self) -> Vec<u64> {
        let position = |path: PathBuf| {
            path.file_name()?
                .to_str()?
                .strip_suffix(".json")?
                .parse()
                .ok()
        };
        let mut positions: Vec<u64> = paths_in(&self.folder).filter_map(position).collect();
        positions.sort_unstable();
        positions
    }

    pub(crate) fn records(&self) -> Result<Vec<Record>, Error> {
        let positions = self.positions().into_iter();
        positions.map(|position| self.read(position)).collect()
    }

    pub(crate) fn read(&self, position: u64) -> Result<Record, Error> {
        let record = read_record(&self.file(position, "json"))?;
        Ok(record.unwrap_or_else(|| Record::damaged(&self.session, position)))
    }

    /// A record of a restore is on the disk when this returns.
    pub(crate) fn write(&self, record: &Record) -> Result<(), Error> {
        let file = self.file(record.position, "json");
        let json = serde_json::to_vec(record).map_err(|it| Error::io("write", &file)(it.into()))?;
        write_atomically(&file, &json, !record.restores.is_empty())
    }

    /// What stays behind is harmless: a record of no changes, or a file that a clean-up removes.
    pub(crate) fn delete(&self, position: u64) {
        for extension in ["json", "opening", "overlaps"] {
            let _ = fs::remove_file(self.file(position, extension));
        }
    }

    pub(crate) fn opening_file(&self, position: u64) -> PathBuf {
        self.file(position, "opening")
    }

    /// Notes that a turn of `other` ran beside this one. Another process may be the one to know.
    pub(crate) fn note_overlap(&self, position: u64, other: &str) -> Result<(), Error> {
        append_line(&self.file(position, "overlaps"), &other.replace('\n', " "))
    }

    pub(crate) fn overlaps(&self, position: u64) -> Vec<String> {
        let text = fs::read_to_string(self.file(position, "overlaps")).unwrap_or_default();
        let mut sessions: Vec<String> = text.lines().map(str::to_owned).collect();
        sessions.sort();
        sessions.dedup();
        sessions
    }

    /// Holds the plain copies that were made for a turn.
    pub(crate) fn saved(&self, position: u64) -> PathBuf {
        self.file(position, "saved")
    }

    /// A folder for plain copies that does not exist yet.
    pub(crate) fn next_saved(&self, position: u64, purpose: &str) -> PathBuf {
        let saved = self.saved(position);
        saved.join(format!("{}-{purpose}", paths_in(&saved).count() + 1))
    }

    fn file(&self, position: u64, extension: &str) -> PathBuf {
        self.folder.join(format!("{position}.{extension}"))
    }

    fn news_file(&self) -> PathBuf {
        self.folder.join("news")
    }
}

/// `None` if it is damaged, as a power cut can leave it.
pub(crate) fn read_record(file: &Path) -> Result<Option<Record>, Error> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }

    let bytes = fs::read(file).map_err(Error::io("read", file))?;
    if serde_json::from_slice(&bytes).is_ok_and(|it: Version| it.format > FORMAT) {
        return Err(Error::io("read", file)(io::Error::other(
            "a later release wrote it",
        )));
    }
    Ok(serde_json::from_slice(&bytes).ok())
}

pub(crate) fn read_snapshot(file: &Path) -> Option<Snapshot> {
    Snapshot::from_bytes(&fs::read(file).ok()?)
}

pub(crate) fn append_line(file: &Path, line: &str) -> Result<(), Error> {
    let append = || {
        create_private_folder(file.parent().unwrap_or(file))?;
        let mut file = File::options().create(true).append(true).open(file)?;
        file.write_all(format!("{line}\n").as_bytes())
    };
    append().map_err(Error::io("write", file))
}
