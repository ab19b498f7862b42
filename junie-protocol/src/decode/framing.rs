//! Cuts a byte stream into lines, at LF only.

/// A line grew past the limit.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TooLong;

/// Keeps the start of a line until its end arrives. Each byte is searched once and copied at
/// most once, so a huge record costs time in proportion to its size.
#[derive(Default)]
pub(crate) struct Lines {
    partial: Vec<u8>,
    /// Nothing is read past a line that was too long, wherever the chunks are cut.
    has_overflowed: bool,
}

impl Lines {
    /// Calls `on_line` for each line that `chunk` completes, without the LF.
    pub(crate) fn split(
        &mut self,
        mut chunk: &[u8],
        limit: usize,
        mut on_line: impl FnMut(&[u8]),
    ) -> Result<(), TooLong> {
        loop {
            let end = memchr::memchr(b'\n', chunk);
            let piece = &chunk[..end.unwrap_or(chunk.len())];
            if self.has_overflowed || self.partial.len() + piece.len() > limit {
                (self.partial, self.has_overflowed) = (Vec::new(), true);
                return Err(TooLong);
            }
            let Some(end) = end else {
                self.partial.extend_from_slice(piece);
                return Ok(());
            };
            if self.partial.is_empty() {
                on_line(piece);
            } else {
                self.partial.extend_from_slice(piece);
                on_line(&self.take_partial());
            }
            chunk = &chunk[end + 1..];
        }
    }

    /// The bytes after the last LF.
    pub(crate) fn take_partial(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.partial)
    }
}
