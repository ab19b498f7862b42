//! PowerShell, by its words.
//!
//! Its grammar is not followed. Whatever stands in brackets is taken to run, and a method call or
//! an assignment to a property counts as a program that nobody knows.

use super::cursor::{Cursor, Parsed};
use super::syntax::{
    Assignment, Body, Chain, Fault, Part, Pipeline, Redirect, Script, Stage, Word, bare,
    is_name_letter, push_bare, push_quoted,
};

/// Words that may stand before a command or a block.
const KEYWORDS: [&str; 13] = [
    "if", "elseif", "else", "foreach", "for", "while", "do", "until", "switch", "try", "catch",
    "finally", "return",
];
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

impl Cursor<'_> {
    /// Statements, up to `closer` or the end.
    pub(super) fn powershell(&mut self, script: &mut Script, closer: Option<char>) -> Parsed<()> {
        let mut stages = Vec::new();
        loop {
            stages.extend(self.statement()?);
            if !self.is_at("||") && self.eat("|") {
                continue;
            }
            let stages = std::mem::take(&mut stages);
            let pipelines = vec![Pipeline {
                is_fallback: false,
                is_negated: false,
                stages,
            }];
            script.push(Chain {
                pipelines,
                is_background: false,
            });
            if self.peek() == closer {
                self.take(closer.map_or(0, char::len_utf8));
                return Ok(());
            }
            if !["&&", "||", "&", ";", "\n", "\r"]
                .iter()
                .any(|end| self.eat(end))
            {
                return Err(Fault::Syntax);
            }
        }
    }

    fn skip_spaces(&mut self) -> Parsed<()> {
        loop {
            self.take_while(|letter| {
                letter == ',' || (letter.is_whitespace() && !LINE_ENDS.contains(&letter))
            });
            if self.eat("<#") {
                self.take_until("#>")?;
            } else if self.is_at("#") {
                self.take_while(|letter| !LINE_ENDS.contains(&letter));
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return Ok(());
            }
        }
    }

    fn statement(&mut self) -> Parsed<Option<Stage>> {
        self.skip_spaces()?;
        let start = self.rest;
        let mut statement = Statement::default();
        loop {
            if statement.words.is_empty() && !self.is_at("&&") && (self.eat("&") || self.eat(". "))
            {
                statement.is_call = true;
            } else if let Some(redirect) = self.output_redirect()? {
                statement.redirects.push(redirect);
            } else if statement.is_value() && self.eat_assignment() {
                statement.assign();
            } else {
                match self.token(statement.words.is_empty())? {
                    word if word.is_empty() => break,
                    word => statement.push(word),
                }
            }
            self.skip_spaces()?;
        }
        let text = self.since(start).trim_end();
        Ok((!text.is_empty()).then(|| statement.into_stage(text)))
    }

    fn eat_assignment(&mut self) -> bool {
        self.eat("=") || self.eat("+=")
    }

    fn output_redirect(&mut self) -> Parsed<Option<Redirect>> {
        let unnumbered = self.rest.strip_prefix(['1', '2', '3', '4', '5', '6', '*']);
        let Some(rest) = unnumbered.unwrap_or(self.rest).strip_prefix('>') else {
            return Ok(None);
        };
        self.rest = rest;
        if self.eat("&") {
            return Ok(Some(Redirect::Duplicate(self.token(false)?)));
        }
        self.eat(">");
        self.skip_spaces()?;
        Ok(Some(Redirect::Write(self.token(false)?)))
    }

    fn token(&mut self, is_first: bool) -> Parsed<Word> {
        let mut word = Word::new();
        while let Some(next) = self.peek() {
            let ends_target =
                is_first && next == '=' && matches!(word.first(), Some(Part::Variable { .. }));
            let starts_block =
                matches!(next, '(' | '{') && bare(&word).is_some_and(|text| !text.contains('.'));
            if next.is_whitespace() || ";|&)},>".contains(next) || ends_target || starts_block {
                break;
            }
            match self.letter()? {
                '`' => push_quoted(&mut word, self.letter()?),
                '(' => word.push(self.block(')')?),
                '{' => word.push(self.block('}')?),
                '$' => word.push(self.variable()?),
                '@' if self.eat("(") => word.push(self.block(')')?),
                '@' if self.eat("'") => {
                    word.push(Part::Quoted(self.take_until("\n'@")?.to_owned()))
                }
                '@' if self.eat("\"") => {
                    self.expandable(&mut word, |cursor| cursor.eat("\n\"@"))?
                }
                '–' | '—' => push_bare(&mut word, '-'),
                quote if SINGLE_QUOTES.contains(&quote) => {
                    let text = self.take_while(|letter| !SINGLE_QUOTES.contains(&letter));
                    word.push(Part::Quoted(text.to_owned()));
                    self.letter()?;
                }
                quote if DOUBLE_QUOTES.contains(&quote) => self
                    .expandable(&mut word, |cursor| {
                        cursor.rest.starts_with(DOUBLE_QUOTES) && cursor.letter().is_ok()
                    })?,
                letter => push_bare(&mut word, letter),
            }
        }
        Ok(word)
    }

    fn expandable(&mut self, word: &mut Word, eat_end: fn(&mut Self) -> bool) -> Parsed<()> {
        word.push(Part::Quoted(String::new()));
        while !eat_end(self) {
            match self.letter()? {
                '`' => push_quoted(word, self.letter()?),
                '$' => word.push(self.variable()?),
                letter => push_quoted(word, letter),
            }
        }
        Ok(())
    }

    fn block(&mut self, closer: char) -> Parsed<Part> {
        let mut script = Script::new();
        self.nested(|cursor| cursor.powershell(&mut script, Some(closer)))?;
        Ok(Part::Substitution {
            script,
            is_quoted: true,
        })
    }

    /// What follows a `$`. Names are in upper case, because case does not count.
    fn variable(&mut self) -> Parsed<Part> {
        if self.eat("(") {
            return self.block(')');
        }
        let name = match self.eat("{") {
            true => self.take_until("}")?,
            false => self.take_while(|letter| is_name_letter(letter) || letter == ':'),
        };
        let name = name.to_ascii_uppercase();
        Ok(match name.trim_start_matches("ENV:") {
            "NULL" => Part::Quoted("/dev/null".to_owned()),
            name => Part::Variable {
                name: name.to_owned(),
                is_quoted: true,
                fallback: Word::new(),
            },
        })
    }
}

/// A statement, while its words are read.
#[derive(Default)]
struct Statement {
    assignments: Vec<Assignment>,
    words: Vec<Word>,
    redirects: Vec<Redirect>,
    /// Whether `&` makes a program of the first word.
    is_call: bool,
    changes_an_object: bool,
}

impl Statement {
    /// Whether it starts with a value rather than with a program.
    fn is_value(&self) -> bool {
        match self.words.first().and_then(|word| word.first()) {
            Some(Part::Bare(text)) => {
                !self.is_call
                    && (text.starts_with(['[', '-', '!', '@']) || text.parse::<f64>().is_ok())
            }
            Some(_) => !self.is_call,
            None => false,
        }
    }

    fn push(&mut self, word: Word) {
        self.changes_an_object |= word.windows(2).any(|pair| {
            matches!(
                pair,
                [
                    Part::Bare(_) | Part::Quoted(_) | Part::Variable { .. },
                    Part::Substitution { .. }
                ]
            ) && word
                .iter()
                .take(2)
                .any(|part| matches!(part, Part::Bare(text) if text.contains(['.', ':'])))
        });
        let text = bare(&word).unwrap_or_default().to_ascii_lowercase();
        if self.is_value() && text == "in" {
            self.assign();
        } else if !self.words.is_empty() || !KEYWORDS.contains(&text.as_str()) {
            self.words.push(word);
        }
    }

    /// The words so far are the target of an assignment, and a statement follows.
    fn assign(&mut self) {
        let target: Word = self.words.drain(..).flatten().collect();
        let name = match &target[..] {
            [Part::Variable { name, .. }] if !name.contains(':') => name.clone(),
            _ => String::new(),
        };
        self.changes_an_object |= name.is_empty();
        self.assignments.push(Assignment {
            name,
            value: vec![Part::Opaque(target)],
        });
    }

    fn into_stage(mut self, text: &str) -> Stage {
        let unknown_program = || vec![Part::Bare("(method)".to_owned())];
        if self.is_value() || self.words.is_empty() {
            let value = self.words.drain(..).flatten().collect();
            self.assignments.push(Assignment {
                name: "_".to_owned(),
                value,
            });
        }
        let stage = |assignments, words, redirects| Stage {
            body: Body::Simple { assignments, words },
            redirects,
            text: text.to_owned(),
        };
        if self.assignments.is_empty() && !self.changes_an_object {
            return stage(Vec::new(), self.words, self.redirects);
        }
        // An assignment lasts, unlike one before a command of Bash.
        let mut stages = vec![
            stage(Vec::new(), self.words, self.redirects),
            stage(self.assignments, Vec::new(), Vec::new()),
        ];
        if self.changes_an_object {
            stages.push(stage(Vec::new(), vec![unknown_program()], Vec::new()));
        }
        let chain = |stage| Chain {
            pipelines: vec![Pipeline {
                is_fallback: false,
                is_negated: false,
                stages: vec![stage],
            }],
            is_background: false,
        };
        let body = Body::Group(stages.into_iter().map(chain).collect());
        Stage {
            body,
            redirects: Vec::new(),
            text: String::new(),
        }
    }
}
