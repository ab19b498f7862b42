//! A parsed line, reduced to what a verdict depends on.

use std::cell::OnceCell;
use std::rc::Rc;

/// How deep groups, substitutions, wrappers and shells may nest.
pub(crate) const MAX_DEPTH: usize = 32;

/// The language of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Bash, and the shells that are close to it.
    Bash,
    /// PowerShell, and the lines of `cmd`.
    PowerShell,
}

/// Why a line was not read to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Syntax,
    TooLarge,
}

pub(crate) type Script = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug, Default)]
pub(crate) struct Chain {
    pub(crate) pipelines: Vec<Pipeline>,
    pub(crate) is_background: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Pipeline {
    /// Whether it follows `||`.
    pub(crate) is_fallback: bool,
    /// Whether it follows `!`.
    pub(crate) is_negated: bool,
    pub(crate) stages: Vec<Stage>,
}

#[derive(Debug)]
pub(crate) struct Stage {
    pub(crate) body: Body,
    pub(crate) redirects: Vec<Redirect>,
    /// A simple command as it was written, or the redirections of a compound one.
    pub(crate) text: String,
}

#[derive(Debug)]
pub(crate) enum Body {
    Simple {
        assignments: Vec<Assignment>,
        words: Vec<Word>,
    },
    Subshell(Script),
    Group(Script),
    /// `if` and `case`: words that are expanded, and scripts that may or may not run.
    Branches(Vec<Word>, Vec<Script>),
    For {
        name: String,
        values: Vec<Word>,
        body: Script,
    },
    /// Any other loop, with its condition.
    Loop(Vec<Word>, Script),
    Function(Box<Stage>),
}

#[derive(Debug)]
pub(crate) struct Assignment {
    pub(crate) name: String,
    pub(crate) value: Word,
}

#[derive(Debug)]
pub(crate) enum Redirect {
    Read(Word),
    Write(Word),
    /// `>&word`, which names a descriptor or a file to write.
    Duplicate(Word),
    /// A here-string or a here-document, whose text comes later in the line.
    Text(Rc<OnceCell<Word>>),
}

pub(crate) type Word = Vec<Part>;

#[derive(Debug)]
pub(crate) enum Part {
    /// Text outside quotes, where `*` and `~` have a meaning.
    Bare(String),
    Quoted(String),
    /// `{`, `,` or `}` outside quotes.
    Brace(char),
    Variable {
        name: String,
        is_quoted: bool,
        /// What follows the name in `${name:-word}`.
        fallback: Word,
    },
    Substitution {
        script: Script,
        is_quoted: bool,
    },
    /// `<(script)` or `>(script)`.
    Process(Script),
    /// An expansion whose value is not worked out. Commands inside it still run.
    Opaque(Word),
}

/// The text of a word that has no quotes and no expansions.
pub(crate) fn bare(word: &[Part]) -> Option<&str> {
    match word {
        [Part::Bare(text)] => Some(text),
        _ => None,
    }
}

/// Whether this can name a variable.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_name_letter)
}

pub(crate) fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Adds a quoted letter to the end of a word.
pub(crate) fn push_quoted(word: &mut Word, letter: char) {
    match word.last_mut() {
        Some(Part::Quoted(text)) => text.push(letter),
        _ => word.push(Part::Quoted(letter.into())),
    }
}

/// Adds a letter that is outside quotes to the end of a word.
pub(crate) fn push_bare(word: &mut Word, letter: char) {
    match word.last_mut() {
        Some(Part::Bare(text)) => text.push(letter),
        _ => word.push(Part::Bare(letter.into())),
    }
}
