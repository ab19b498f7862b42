//! Reads the history back, one line at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::{fmt, mem};

use junie_env::files::FileError;

use super::paths;
use super::record::HistoryRecord;
use crate::bom::without_bom;
use crate::session::StoredSession;

/// Well over what is ever written.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// The records of a session, the oldest first. It holds one line in memory.
///
/// Lines that cannot be understood, as after a kill in mid-write, become one
/// [`Gap`](HistoryRecord::Gap), and reading goes on. So do turns that are missing before a later
/// one. It ends after an error.
pub struct History {
    lines: Box<dyn BufRead + Send + Sync>,
    /// For the message of an error.
    path: PathBuf,
    /// What comes after the gap that was given last.
    waiting: Option<HistoryRecord>,
    /// The number of the latest turn that is accounted for.
    last_turn: u64,
}

impl StoredSession {
    /// The session's history, which is empty if no turn has recorded one. It needs no lock.
    ///
    /// # Errors
    /// If one of its files exists and cannot be opened.
    pub fn history(&self) -> Result<History, FileError> {
        let (older, current) = (open(paths::older(self))?, open(paths::current(self))?);
        Ok(History {
            path: paths::current(self),
            // The older file may end in a torn line.
            ..History::new(older.chain(&b"\n"[..]).chain(current))
        })
    }
}

fn open(path: PathBuf) -> Result<Box<dyn Read + Send + Sync>, FileError> {
    match File::open(&path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Box::new(io::empty())),
        file => Ok(Box::new(file.map_err(FileError::of("read", &path))?)),
    }
}

impl History {
    /// Reads the lines of a history from anywhere, such as a copy that a CI job has kept.
    pub fn new(lines: impl Read + Send + Sync + 'static) -> Self {
        Self {
            lines: Box::new(BufReader::new(lines)),
            path: PathBuf::from("the history"),
            waiting: None,
            last_turn: 0,
        }
    }

    fn read_record(&mut self) -> io::Result<Option<HistoryRecord>> {
        let mut damaged_lines = 0;
        let mut line = Vec::new();
        while self.waiting.is_none() && self.read_line(&mut line)? {
            let text = without_bom(&line).trim_ascii();
            if !text.is_empty() {
                self.waiting = HistoryRecord::parse(text);
                damaged_lines += u64::from(self.waiting.is_none());
            }
        }
        Ok(match damaged_lines {
            0 => self.missing_turns().or_else(|| self.waiting.take()),
            1 => Some(HistoryRecord::gap("A line of the history is damaged.")),
            many => Some(HistoryRecord::gap(format!(
                "{many} lines of the history are damaged."
            ))),
        })
    }

    fn missing_turns(&mut self) -> Option<HistoryRecord> {
        let Some(HistoryRecord::Turn(turn)) = &self.waiting else {
            return None;
        };
        let before = mem::replace(&mut self.last_turn, turn.number);
        let turns = match turn.number.saturating_sub(before) {
            0 | 1 => return None,
            2 => format!("Turn {} is", before + 1),
            _ => format!("Turns {} to {} are", before + 1, turn.number - 1),
        };
        Some(HistoryRecord::gap(format!(
            "{turns} not here: the history was off, or has since reached its size limit."
        )))
    }

    /// False at the end. Of an overlong line it keeps the start.
    fn read_line(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        let mut start = self.lines.by_ref().take(MAX_LINE_BYTES);
        start.read_until(b'\n', line)?;
        if !line.ends_with(b"\n") {
            self.lines.skip_until(b'\n')?;
        }
        Ok(!line.is_empty())
    }
}

impl Iterator for History {
    type Item = Result<HistoryRecord, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self
            .read_record()
            .map_err(FileError::of("read", &self.path));
        if record.is_err() {
            self.lines = Box::new(io::empty());
        }
        record.transpose()
    }
}

impl fmt::Debug for History {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("History").finish_non_exhaustive()
    }
}
