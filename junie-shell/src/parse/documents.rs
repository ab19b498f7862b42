//! Bash's redirections and here-documents, and the space between words.

use std::cell::OnceCell;
use std::rc::Rc;

use super::cursor::{Cursor, Parsed, PendingDocument};
use super::syntax::{Fault, Part, Redirect, Word};

impl Cursor<'_> {
    /// Skips blanks, continued lines and a comment.
    pub(super) fn skip_blanks(&mut self) {
        while self.eat(" ")
            || self.eat("\t")
            || self.eat("\\\n")
            || (self.is_at("\r\n") && self.eat("\r"))
        {}
        if self.is_at("#") {
            self.take_while(|letter| letter != '\n');
        }
    }

    /// Skips line ends too, and reads the here-documents that start after them.
    pub(super) fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            for document in std::mem::take(&mut self.pending) {
                let body = self.document_body(&document)?;
                document.body.get_or_init(|| body);
            }
            self.skip_blanks();
        }
        Ok(())
    }

    pub(super) fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        let start = self.rest;
        self.take_while(|letter| letter.is_ascii_digit());
        let is_process = self.is_at("<(") || self.is_at(">(");
        let redirect = if is_process {
            None
        } else if self.eat("<<<") {
            Some(Redirect::Text(Rc::new(self.required_word()?.into())))
        } else if self.eat("<<") {
            Some(self.document()?)
        } else if self.eat(">&") || self.eat("<&") {
            Some(Redirect::Duplicate(self.required_word()?))
        } else if ["&>>", "&>", ">>", ">|", "<>", ">"]
            .iter()
            .any(|sign| self.eat(sign))
        {
            Some(Redirect::Write(self.required_word()?))
        } else if self.eat("<") {
            Some(Redirect::Read(self.required_word()?))
        } else {
            None
        };
        if redirect.is_none() {
            self.rest = start;
        }
        Ok(redirect)
    }

    fn document(&mut self) -> Parsed<Redirect> {
        let strips_tabs = self.eat("-");
        let (mut delimiter, mut is_quoted) = (String::new(), false);
        for part in self.required_word()? {
            is_quoted |= matches!(part, Part::Quoted(_));
            match part {
                Part::Bare(text) | Part::Quoted(text) => delimiter.push_str(&text),
                _ => return Err(Fault::Syntax),
            }
        }
        // To Bash, the CR of a CRLF is a letter of the delimiter.
        if self.is_at("\r\n") {
            delimiter.push('\r');
        }
        let body = Rc::new(OnceCell::new());
        let redirect = Redirect::Text(Rc::clone(&body));
        self.pending.push(PendingDocument {
            delimiter,
            is_quoted,
            strips_tabs,
            body,
        });
        Ok(redirect)
    }

    fn document_body(&mut self, document: &PendingDocument) -> Parsed<Word> {
        let delimiter = document.delimiter.as_str();
        let mut body = String::new();
        loop {
            if self.rest.is_empty() {
                return Err(Fault::Syntax);
            }
            if document.strips_tabs {
                self.take_while(|letter| letter == '\t');
            }
            let line = self.document_line(document.is_quoted);
            if line == delimiter
                || (self.rest.is_empty() && line == delimiter.trim_end_matches('\r'))
            {
                break;
            }
            // Versions of Bash differ on whether `END)` ends the document.
            if self.is_in_substitution && line.starts_with(delimiter) && line.contains(')') {
                return Err(Fault::Syntax);
            }
            body.push_str(&line);
            body.push('\n');
        }
        if document.is_quoted {
            return Ok(vec![Part::Quoted(body)]);
        }
        let mut word = Word::new();
        Cursor::new(&body, self.depth).nested(|cursor| cursor.quoted_text(&mut word, None))?;
        Ok(word)
    }

    /// One line, with those that a backslash joins to it.
    fn document_line(&mut self, is_quoted: bool) -> String {
        let mut line = String::new();
        loop {
            let piece = self.take_while(|letter| letter != '\n');
            let backslashes = piece.len() - piece.trim_end_matches('\\').len();
            line.push_str(piece);
            if !self.eat("\n") || is_quoted || backslashes.is_multiple_of(2) {
                return line;
            }
            line.pop();
        }
    }
}
