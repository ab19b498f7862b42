//! Reads what the flags name: files as people save them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use junie_document::TextError;
use junie_session::Error;

const CHUNK_BYTES: usize = 64 * 1024;

/// A file, or stdin for `-`, and what to call it in a message.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    what: &'static str,
    path: &'a Path,
    keeps_bom: bool,
}

impl<'a> Input<'a> {
    pub(crate) fn new(what: &'static str, path: &'a Path) -> Self {
        Self {
            what,
            path,
            keeps_bom: false,
        }
    }

    pub(crate) fn keeping_bom(self) -> Self {
        Self {
            keeps_bom: true,
            ..self
        }
    }

    /// All of it, as long as it is at most `limit` bytes of text.
    pub(crate) fn text(self, limit: usize) -> Result<String, Error> {
        junie_document::read_text(self.open()?, limit).map_err(|cause| self.refusal(&cause))
    }

    /// The same, with U+FFFD for what is not UTF-8.
    pub(crate) fn lossy_text(self, limit: usize) -> Result<String, Error> {
        junie_document::read_lossy_text(self.open()?, limit).map_err(|cause| self.refusal(&cause))
    }

    fn refusal(self, cause: &TextError) -> Error {
        self.error(cause.code(), &cause.to_string())
    }

    /// Hands it over piece by piece, for as long as `take` says that it wants more.
    pub(crate) fn stream(self, mut take: impl FnMut(&[u8]) -> bool) -> Result<(), Error> {
        let mut reader = self.open()?;
        let mut chunk = vec![0; CHUNK_BYTES];
        loop {
            let length = reader
                .read(&mut chunk)
                .map_err(|cause| self.unreadable(cause))?;
            if length == 0 || !take(&chunk[..length]) {
                return Ok(());
            }
        }
    }

    pub(crate) fn error(self, code: &'static str, problem: &str) -> Error {
        let place = if self.is_stdin() {
            "on stdin".into()
        } else {
            self.path.to_string_lossy()
        };
        Error::new(code, format!("{} {place} {problem}", self.what))
    }

    pub(crate) fn unreadable(self, cause: io::Error) -> Error {
        self.refusal(&cause.into())
    }

    pub(crate) fn empty(self, advice: &str) -> Error {
        self.error(junie_codes::INPUT_EMPTY, &format!("is empty; {advice}"))
    }

    pub(crate) fn name(self) -> Cow<'a, str> {
        match self.is_stdin() {
            true => "stdin".into(),
            false => self.path.to_string_lossy(),
        }
    }

    pub(crate) fn is_stdin(self) -> bool {
        self.path == Path::new("-")
    }

    /// Windows PowerShell saves UTF-16, in which no key would be found.
    fn open(self) -> Result<impl Read, Error> {
        let source: Box<dyn Read> = if self.is_stdin() {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(self.path).map_err(|cause| self.unreadable(cause))?)
        };
        Ok(DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(!self.keeps_bom)
            .build(source))
    }
}
