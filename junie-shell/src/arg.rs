//! A word after expansion, as far as its value can be told without running anything.

/// Stands for text that is not known. No real argument can hold it.
pub const UNKNOWN: char = '\0';

/// Where a value comes from. Later ones are trusted less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The line spells it out.
    #[default]
    Literal,
    /// An expansion whose value is known, such as `$PWD`.
    Resolved,
    /// Names of files or commits that a command lists. None of them is an option.
    Listing,
    /// The text of a file that is redirected to the input.
    Stored,
    /// Any other result of the line.
    Computed,
    /// A variable from outside the line.
    Inherited,
    /// The network.
    Download,
}

/// A word after expansion.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arg {
    /// Its value, with [`UNKNOWN`] for each part that is not known.
    pub text: String,
    /// Where its least trusted part comes from.
    pub origin: Origin,
    /// Whether its wildcards stand for files.
    pub is_pattern: bool,
}

impl Arg {
    /// Text that stands for itself.
    pub fn literal(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// Text whose wildcards stand for files.
    pub fn pattern(text: impl Into<String>) -> Self {
        Self {
            is_pattern: true,
            ..Self::literal(text)
        }
    }

    pub(crate) fn unknown(origin: Origin) -> Self {
        Self {
            origin,
            ..Self::literal(UNKNOWN)
        }
    }

    /// Other text from the same source.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..*self
        }
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.text.push_str(&other.text);
        self.origin = self.origin.max(other.origin);
        self.is_pattern |= other.is_pattern;
    }

    /// The words with spaces between them.
    pub(crate) fn joined<'a>(words: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut line = Self::default();
        for word in words {
            line.append(word);
            line.text.push(' ');
        }
        line.text.pop();
        line
    }

    /// Whether all of its text is known.
    pub fn is_known(&self) -> bool {
        !self.text.contains(UNKNOWN)
    }

    /// Whether it is known, and as a path never steps up with `..`.
    pub fn is_plain(&self) -> bool {
        self.is_known() && !self.text.split(['/', '\\']).any(|name| name == "..")
    }

    /// Whether it could turn out to be any option at all.
    pub(crate) fn may_be_any_option(&self) -> bool {
        let name = self.text.split('=').next().unwrap_or_default();
        let is_open =
            name.starts_with(UNKNOWN) || (name.starts_with('-') && name.contains(UNKNOWN));
        is_open && self.origin > Origin::Listing
    }

    /// The last part of a path.
    pub(crate) fn file_name(&self) -> &str {
        let path = self.text.trim_end_matches(['/', '\\']);
        path.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}
