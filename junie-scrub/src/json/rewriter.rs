//! Writes a document out again, with changes that arrive in the order of its text.

use crate::decode::encoding::Span;
use crate::json::reader::{MAX_NESTING, Reader};

/// A long string is escaped in pieces of this size.
const PIECE: usize = 64 << 10;

/// An unchanged document is copied. A changed one is written on one line, or indented if it had
/// several.
pub(crate) struct Rewriter<'w> {
    /// Everything before it has been written.
    source: Reader<'w>,
    output: &'w mut dyn FnMut(&str),
    /// A line break and the deepest indentation, or nothing for a document on one line.
    line_start: String,
    /// Whether nothing stands in the open container yet.
    is_first: bool,
    is_changed: bool,
}

impl<'w> Rewriter<'w> {
    pub(crate) fn new(source: Reader<'w>, output: &'w mut dyn FnMut(&str)) -> Self {
        Self {
            source: Reader {
                nesting: 0,
                ..source
            },
            output,
            line_start: String::new(),
            is_first: true,
            is_changed: false,
        }
    }

    /// Puts a string in the place of the value at `span`.
    pub(crate) fn replace(&mut self, span: Span, mut text: &str) {
        self.copy_up_to(span.start);
        self.separate();
        (self.output)("\"");
        while !text.is_empty() {
            let piece;
            (piece, text) = text.split_at(text.floor_char_boundary(PIECE));
            let quoted = serde_json::Value::from(piece).to_string();
            (self.output)(&quoted[1..quoted.len() - 1]);
        }
        (self.output)("\"");
        self.source.position = span.end;
    }

    /// Leaves out the key and value at `span`.
    pub(crate) fn remove(&mut self, span: Span) {
        self.copy_up_to(span.start);
        self.source.position = span.end;
    }

    pub(crate) fn finish(mut self) {
        let json = self.source.json;
        if !self.is_changed {
            return (self.output)(json);
        }
        let end = json.trim_end().len();
        self.copy_up_to(end);
        (self.output)(&json[end..]);
    }

    /// Like [`Rewriter::finish`], but it writes nothing of an unchanged document.
    pub(crate) fn finish_if_changed(self) {
        if self.is_changed {
            self.finish();
        }
    }

    fn copy_up_to(&mut self, end: usize) {
        if !self.is_changed && self.source.json.trim().contains('\n') {
            self.line_start = format!("\n{}", "  ".repeat(MAX_NESTING));
        }
        self.is_changed = true;
        while self.source.start() < end {
            let token = if matches!(self.source.peek(), b']' | b'}') {
                let bracket = self.source.token();
                if !self.is_first {
                    self.break_line();
                }
                bracket
            } else {
                self.separate();
                self.source.token()
            };
            self.is_first = matches!(token, "[" | "{");
            (self.output)(token);
        }
    }

    /// Writes what must stand before the next key or value.
    fn separate(&mut self) {
        let before = &self.source.json[..self.source.position];
        if before.trim_ascii_end().ends_with(':') {
            (self.output)(if self.line_start.is_empty() {
                ":"
            } else {
                ": "
            });
        } else if self.source.nesting > 0 {
            if !self.is_first {
                (self.output)(",");
            }
            self.break_line();
        }
        self.is_first = false;
    }

    fn break_line(&mut self) {
        let length = self.line_start.len().min(1 + 2 * self.source.nesting);
        (self.output)(&self.line_start[..length]);
    }
}
