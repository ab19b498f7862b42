//! How a child ended.

use std::fmt;

/// The first reason that a child had to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It ended before anybody asked.
    Itself,
    /// Its owner called [`Child::stop`](crate::Child::stop).
    Stopped,
    /// It ran past [`Command::timeout`](crate::Command::timeout).
    TimedOut,
    /// It was silent past [`Command::idle_timeout`](crate::Command::idle_timeout).
    IdleTimedOut,
}

/// The end of a child and all its descendants.
#[derive(Clone, PartialEq, Eq)]
pub struct Exit {
    /// The exit status, unless a signal ended it.
    pub code: Option<i32>,
    /// The Unix signal that ended it.
    pub signal: Option<i32>,
    /// Why it ended.
    pub cause: Cause,
    /// The head of its stderr. Past the capture limit it ends at the last whitespace, so that
    /// no word, which could be a secret, is left half there for a scrubber to miss.
    pub stderr: Vec<u8>,
    /// The programs that outlived it and were ended, sorted, with one name for each process and
    /// no arguments. It is empty under [`Command::defer_sweep`](crate::Command::defer_sweep).
    pub ended: Vec<String>,
}

impl Exit {
    /// Whether it ended by itself with status 0.
    pub fn success(&self) -> bool {
        self.cause == Cause::Itself && self.code == Some(0)
    }

    /// For a child whose status could not be collected.
    pub(crate) fn unknown(cause: Cause) -> Self {
        Self {
            code: None,
            signal: None,
            cause,
            stderr: Vec::new(),
            ended: Vec::new(),
        }
    }
}

impl fmt::Debug for Exit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Exit")
            .field("code", &self.code)
            .field("signal", &self.signal)
            .field("cause", &self.cause)
            .finish_non_exhaustive()
    }
}

/// The first bytes of a stream.
pub(crate) struct Head {
    bytes: Vec<u8>,
    limit: usize,
    pub(crate) is_cut: bool,
}

impl Head {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            bytes: Vec::new(),
            limit,
            is_cut: false,
        }
    }

    pub(crate) fn push(&mut self, chunk: &[u8]) {
        let room = self.limit - self.bytes.len();
        self.is_cut |= chunk.len() > room;
        self.bytes
            .extend_from_slice(&chunk[..chunk.len().min(room)]);
    }

    pub(crate) fn into_bytes(mut self) -> Vec<u8> {
        if self.is_cut {
            let last_space = self.bytes.iter().rposition(u8::is_ascii_whitespace);
            self.bytes.truncate(last_space.unwrap_or(0));
        }
        self.bytes
    }
}
