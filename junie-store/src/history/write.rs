//! Appends one turn to the history, within its caps.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use junie_env::files::FileError;
use junie_protocol::Event;
use serde::Serialize;

use super::paths;
use super::record::{HistoryRecord, RecordedTurn};
use super::shorten::push_line;
use crate::session::StoredSession;

/// For a step, a remark, a warning or a verdict.
const MAX_STEP_BYTES: usize = 8 * 1024;
/// For the prompt and for the result.
const MAX_MAIN_BYTES: usize = 256 * 1024;
/// For all the steps of a turn. Its ending is recorded regardless.
const MAX_TURN_BYTES: usize = 4 << 20;
/// A file of this size takes no further turn: it becomes the older file, in place of the last.
const FULL_FILE_BYTES: u64 = 4 << 20;

#[derive(Debug)]
pub(crate) struct Writer {
    file: File,
    path: PathBuf,
    /// Whole lines that wait for the next write.
    lines: Vec<u8>,
    step_bytes: usize,
}

impl Writer {
    pub(crate) fn begin(dir: &StoredSession, turn: &RecordedTurn) -> Result<Self, FileError> {
        let path = paths::current(dir);
        if fs::metadata(&path).is_ok_and(|file| file.len() >= FULL_FILE_BYTES) {
            fs::rename(&path, paths::older(dir)).map_err(FileError::of("rename", &path))?;
        }
        let mut writer = Self {
            file: open_at_new_line(&path).map_err(FileError::of("write", &path))?,
            path,
            lines: Vec::new(),
            step_bytes: 0,
        };
        let record = HistoryRecord::Turn(turn.clone());
        push_line(&mut writer.lines, &record, MAX_MAIN_BYTES);
        writer.write()?;
        Ok(writer)
    }

    pub(crate) fn progress(&mut self, events: &[Event]) -> Result<(), FileError> {
        for event in events {
            match event {
                Event::Operation(_) | Event::Result(_) | Event::Stop | Event::Exit(_) => {}
                Event::Error(problem) if problem.fatal => {}
                _ => self.push_step(event),
            }
        }
        self.write()
    }

    pub(crate) fn ending(&mut self, closing_events: &[Event]) -> Result<(), FileError> {
        for event in closing_events {
            let limit = match event {
                Event::Result(_) => MAX_MAIN_BYTES,
                _ => MAX_STEP_BYTES,
            };
            push_line(&mut self.lines, event, limit);
        }
        self.write()
    }

    fn push_step(&mut self, record: &impl Serialize) {
        if self.step_bytes >= MAX_TURN_BYTES {
            return;
        }
        let start = self.lines.len();
        push_line(&mut self.lines, record, MAX_STEP_BYTES);
        self.step_bytes += self.lines.len() - start;
        if self.step_bytes >= MAX_TURN_BYTES {
            let mebibytes = MAX_TURN_BYTES >> 20;
            let gap = format!("The turn's steps past {mebibytes} MiB were not recorded.");
            push_line(&mut self.lines, &HistoryRecord::gap(gap), MAX_STEP_BYTES);
        }
    }

    fn write(&mut self) -> Result<(), FileError> {
        let written = self.file.write_all(&self.lines);
        self.lines.clear();
        written.map_err(FileError::of("write", &self.path))
    }
}

/// Ends a line that a kill has torn, so that it does not swallow the next one.
fn open_at_new_line(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.create(true).read(true).append(true).open(path)?;
    if file.metadata()?.len() > 0 {
        let mut last = [0];
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
        if last != *b"\n" {
            file.write_all(b"\n")?;
        }
    }
    Ok(file)
}
