//! Finds the variables that a text refers to, in the spellings of the tools that users know.

/// A stretch of a text.
pub(crate) enum Piece<'t> {
    Text(&'t str),
    Reference(Reference<'t>),
}

/// `${NAME}`, `${env:NAME}`, `{env:NAME}`, `${NAME:-default}`, `$NAME`, or a tool's own, such as
/// `${input:token}`.
pub(crate) struct Reference<'t> {
    pub(crate) written: &'t str,
    pub(crate) name: &'t str,
    pub(crate) default: Option<&'t str>,
    /// `$NAME` may as well be part of a password, a pattern or a script.
    pub(crate) is_bare: bool,
    /// As in `pre$NAME`, which is the likeliest to be part of a password.
    pub(crate) is_inside_word: bool,
}

impl Reference<'_> {
    /// Whether the name is one that an environment can hold.
    pub(crate) fn is_variable(&self) -> bool {
        !self.name.is_empty() && name_at(self.name) == self.name
    }
}

/// A reference is short, and the bound keeps a text of open braces from taking quadratic time.
const MAX_REFERENCE_BYTES: usize = 1024;

/// The pieces, which add up to `text`.
pub(crate) fn split(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut done = 0;
    for (start, _) in text.match_indices(['$', '{']) {
        let Some(before) = text.get(done..start) else {
            continue;
        };
        let rest = &text[start..];
        let starts_word = before.is_empty() || before.ends_with([' ', '=', ':', '/', '"', ',']);
        // `$$` is a dollar sign, or a shell's process id.
        let bare = || bare(rest, !starts_word).filter(|_| !before.ends_with('$'));
        if let Some(reference) = braced(rest).or_else(bare) {
            done = start + reference.written.len();
            pieces.extend([Piece::Text(before), Piece::Reference(reference)]);
        }
    }
    pieces.push(Piece::Text(&text[done..]));
    pieces
}

fn braced(text: &str) -> Option<Reference<'_>> {
    let opening = ["${env:", "${env.", "{env:", "${"]
        .into_iter()
        .find(|opening| text.starts_with(opening))
        .or_else(|| text.starts_with("{file:").then_some("{"))?;
    let end = closing_brace(text)?;
    let inner = &text[opening.len()..end];
    let (name, default) = match inner.split_once(":-") {
        Some((name, default)) => (name, Some(default)),
        None => (inner, None),
    };
    Some(Reference {
        written: &text[..=end],
        name,
        default,
        is_bare: false,
        is_inside_word: false,
    })
}

/// A default may hold a reference of its own.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().take(MAX_REFERENCE_BYTES).position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        byte == b'}' && depth == 0
    })
}

fn bare(text: &str, is_inside_word: bool) -> Option<Reference<'_>> {
    let name = name_at(text.strip_prefix('$')?);
    (!name.is_empty()).then(|| Reference {
        written: &text[..=name.len()],
        name,
        default: None,
        is_bare: true,
        is_inside_word,
    })
}

/// The variable's name that `text` begins with, if any.
fn name_at(text: &str) -> &str {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return "";
    }
    let end = text.find(|next: char| !next.is_ascii_alphanumeric() && next != '_');
    &text[..end.unwrap_or(text.len())]
}
