//! Bash's words: quotes, escapes and expansions.

use std::mem;

use super::cursor::{Cursor, Parsed};
use super::syntax::{Fault, Part, Script, Word, bare, is_name_letter, push_bare, push_quoted};

/// Whether a word ends where this text starts.
pub(super) fn ends_word(rest: &str) -> bool {
    let is_process = rest.starts_with("<(") || rest.starts_with(">(");
    rest.is_empty()
        || rest.starts_with("\r\n")
        || (rest.starts_with([' ', '\t', '\n', ';', '&', '|', '(', ')', '<', '>']) && !is_process)
}

impl Cursor<'_> {
    pub(super) fn required_word(&mut self) -> Parsed<Word> {
        self.next_word()?.ok_or(Fault::Syntax)
    }

    pub(super) fn next_word(&mut self) -> Parsed<Option<Word>> {
        self.skip_blanks();
        let mut word = Word::new();
        while !ends_word(self.rest) {
            self.piece(&mut word)?;
        }
        if bare(&word).is_some_and(|text| text.ends_with('=')) && self.eat("(") {
            word.push(Part::Opaque(self.nested(Self::array)?));
            if !ends_word(self.rest) {
                return Err(Fault::Syntax);
            }
        }
        Ok((!word.is_empty()).then_some(word))
    }

    fn array(&mut self) -> Parsed<Word> {
        let mut items = Word::new();
        loop {
            self.skip_lines()?;
            if self.eat(")") {
                return Ok(items);
            }
            items.extend(self.required_word()?);
        }
    }

    /// One letter, quotation or expansion, outside quotes.
    fn piece(&mut self, word: &mut Word) -> Parsed<()> {
        match self.letter()? {
            '\\' => match self.letter()? {
                '\n' => {}
                letter => push_quoted(word, letter),
            },
            '\'' => word.push(Part::Quoted(self.take_until("'")?.to_owned())),
            '"' => self.quoted_text(word, Some('"'))?,
            '`' => word.push(self.backticks(false)?),
            '$' => self.dollar(word, false)?,
            '<' | '>' if self.eat("(") => word.push(Part::Process(self.substitution()?)),
            '{' if self.eat_range() => word.push(Part::Opaque(Word::new())),
            letter @ ('{' | ',' | '}') => word.push(Part::Brace(letter)),
            letter => push_bare(word, letter),
        }
        Ok(())
    }

    /// The rest of `{1..9}`.
    fn eat_range(&mut self) -> bool {
        let start = self.rest;
        let inside =
            self.take_while(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '.' | '-'));
        let is_range = inside.contains("..") && self.eat("}");
        if !is_range {
            self.rest = start;
        }
        is_range
    }

    /// Text in double quotes, or, without a `closer`, that of a here-document.
    pub(super) fn quoted_text(&mut self, word: &mut Word, closer: Option<char>) -> Parsed<()> {
        word.push(Part::Quoted(String::new()));
        while self.peek() != closer {
            self.quoted_piece(word, closer.is_some())?;
        }
        self.eat("\"");
        Ok(())
    }

    fn quoted_piece(&mut self, word: &mut Word, is_in_quotes: bool) -> Parsed<()> {
        match self.letter()? {
            '\\' => match self.letter()? {
                '\n' => {}
                letter @ ('$' | '`' | '\\') => push_quoted(word, letter),
                '"' if is_in_quotes => push_quoted(word, '"'),
                letter => {
                    push_quoted(word, '\\');
                    push_quoted(word, letter);
                }
            },
            '`' => word.push(self.backticks(is_in_quotes)?),
            '$' => self.dollar(word, true)?,
            letter => push_quoted(word, letter),
        }
        Ok(())
    }

    /// What follows a `$`.
    fn dollar(&mut self, word: &mut Word, is_quoted: bool) -> Parsed<()> {
        while self.eat("\\\n") {}
        let part = if self.eat("((") {
            Part::Opaque(self.arithmetic()?)
        } else if self.eat("(") {
            Part::Substitution {
                script: self.substitution()?,
                is_quoted,
            }
        } else if self.eat("{") {
            self.nested(|cursor| cursor.braced_variable(is_quoted))?
        } else if self.is_at("[") {
            return Err(Fault::Syntax);
        } else if !is_quoted && self.eat("'") {
            Part::Quoted(self.escaped_text()?)
        } else if !is_quoted && self.is_at("\"") {
            return Ok(());
        } else if self.rest.starts_with(['$', '?', '!', '#', '-']) {
            self.take(1);
            Part::Opaque(Word::new())
        } else {
            let is_short = self
                .peek()
                .is_some_and(|first| first.is_ascii_digit() || "@*".contains(first));
            let name = if is_short {
                self.take(1)
            } else {
                self.take_while(is_name_letter)
            };
            match name {
                "" => Part::Quoted("$".to_owned()),
                _ => Part::Variable {
                    name: name.to_owned(),
                    is_quoted,
                    fallback: Word::new(),
                },
            }
        };
        word.push(part);
        Ok(())
    }

    /// The rest of `${name…}`.
    fn braced_variable(&mut self, is_quoted: bool) -> Parsed<Part> {
        // Newer versions of Bash run `${ command; }`.
        if self.rest.starts_with([' ', '\t', '\n', '|']) {
            return Err(Fault::Syntax);
        }
        let name = self.take_while(is_name_letter).to_owned();
        let keeps_value = self.is_at("}") || self.eat(":-") || self.eat(":?");
        // `${name@P}` runs the commands in the value.
        if self.is_at("@P") {
            return Err(Fault::Syntax);
        }
        let mut fallback = Word::new();
        while !self.eat("}") {
            if !is_quoted || self.is_at("\"") {
                self.piece(&mut fallback)?;
            } else if self.eat("'") {
                self.inert_quotation()?;
            } else {
                self.quoted_piece(&mut fallback, true)?;
            }
        }
        Ok(match keeps_value {
            true => Part::Variable {
                name,
                is_quoted,
                fallback,
            },
            false => Part::Opaque(fallback),
        })
    }

    /// Single quotes that may or may not quote. They are accepted where that makes no difference.
    fn inert_quotation(&mut self) -> Parsed<()> {
        let is_inert = !self
            .take_until("'")?
            .contains(['"', '$', '`', '\\', '}', '(', ')']);
        is_inert.then_some(()).ok_or(Fault::Syntax)
    }

    /// The rest of `((…))`.
    pub(super) fn arithmetic(&mut self) -> Parsed<Word> {
        self.nested(|cursor| {
            let (mut word, mut open) = (Word::new(), 0_usize);
            loop {
                if cursor.eat("(") {
                    open += 1;
                } else if open > 0 && cursor.eat(")") {
                    open -= 1;
                } else if cursor.is_at(")") {
                    return cursor.expect("))").map(|()| word);
                } else if cursor.eat("'") {
                    cursor.inert_quotation()?;
                } else {
                    cursor.piece(&mut word)?;
                }
            }
        })
    }

    /// The rest of `$(…)`. Its here-documents are its own.
    fn substitution(&mut self) -> Parsed<Script> {
        let outer_documents = mem::take(&mut self.pending);
        let was_inside = mem::replace(&mut self.is_in_substitution, true);
        let script = self.script()?;
        self.expect(")")?;
        self.is_in_substitution = was_inside;
        let unread = mem::replace(&mut self.pending, outer_documents);
        unread.is_empty().then_some(script).ok_or(Fault::Syntax)
    }

    fn backticks(&mut self, is_quoted: bool) -> Parsed<Part> {
        let mut text = String::new();
        loop {
            match self.letter()? {
                '`' => break,
                '\\' => match self.letter()? {
                    letter @ ('`' | '$' | '\\') => text.push(letter),
                    '"' if is_quoted => text.push('"'),
                    letter => text.extend(['\\', letter]),
                },
                letter => text.push(letter),
            }
        }
        let mut script = Script::new();
        Cursor::new(&text, self.depth).nested(|cursor| cursor.whole_script(&mut script))?;
        Ok(Part::Substitution { script, is_quoted })
    }

    /// The rest of `$'…'`.
    fn escaped_text(&mut self) -> Parsed<String> {
        let mut text = String::new();
        loop {
            let letter = match self.letter()? {
                '\'' => return Ok(text),
                '\\' if self.peek().is_some_and(|next| next.is_digit(8)) => self.code(8, 3),
                '\\' => match self.letter()? {
                    'n' => '\n',
                    't' => '\t',
                    'r' => '\r',
                    'x' => self.code(16, 2),
                    'u' => self.code(16, 4),
                    'U' => self.code(16, 8),
                    letter @ ('\\' | '\'' | '"' | '?') => letter,
                    letter => {
                        text.push('\\');
                        letter
                    }
                },
                letter => letter,
            };
            text.push(letter);
        }
    }

    /// A letter given by its number.
    fn code(&mut self, radix: u32, most_digits: usize) -> char {
        let digits = self.rest.chars().take(most_digits);
        let length = digits.take_while(|digit| digit.is_digit(radix)).count();
        let number = u32::from_str_radix(self.take(length), radix).ok();
        number
            .and_then(char::from_u32)
            .unwrap_or(char::REPLACEMENT_CHARACTER)
    }
}
