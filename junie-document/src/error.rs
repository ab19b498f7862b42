use std::fmt;

/// Why a text is no settings document. It reads as a predicate, after the file's name.
///
/// It has no `source()`, since a parser's own message may quote a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentError {
    fault: Fault,
    place: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    TooLarge,
    TooComplex,
    RepeatedKey,
    Json,
    Yaml,
    SlashCommentInYaml,
    NoBreakSpace,
    Fenced,
    Toml,
}

impl DocumentError {
    pub(crate) fn new(fault: Fault, place: Option<(usize, usize)>) -> Self {
        Self { fault, place }
    }

    pub(crate) fn fault(&self) -> Fault {
        self.fault
    }

    /// The line and the column, both counted from 1, if the fault is in one place.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.place
    }
}

impl fmt::Display for DocumentError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (problem, advice) = match self.fault {
            Fault::TooLarge => ("is over 4 MiB", "check that it is the right file"),
            Fault::TooComplex => (
                "is nested too deeply or has too many values",
                "check that it is the right file",
            ),
            Fault::RepeatedKey => ("repeats a key", "remove one of the two"),
            Fault::Json => (
                "is not valid JSON",
                "look for a missing comma, a single backslash, or an open quote or bracket",
            ),
            Fault::Yaml => (
                "is not valid YAML or JSON",
                "look for a tab in the indentation, or an open quote or bracket",
            ),
            Fault::NoBreakSpace => (
                "has a no-break space, as text from a web page does,",
                "replace each with a plain space",
            ),
            Fault::Fenced => ("is inside a Markdown fence", "remove the lines with ```"),
            Fault::Toml => ("is TOML", "write the same settings as JSON or YAML"),
            Fault::SlashCommentInYaml => (
                "has a `//` or `/*` comment in YAML",
                "write it with `#`, or put it in quotes if it is text",
            ),
        };
        formatter.write_str(problem)?;
        if let Some((line, column)) = self.place {
            write!(formatter, " at line {line}, column {column}")?;
        }
        write!(formatter, "; {advice}")
    }
}

impl std::error::Error for DocumentError {}
