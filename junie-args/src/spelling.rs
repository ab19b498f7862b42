//! The shape of one argument, and the ways in which parsers let a flag be spelt.

const SEPARATORS: [char; 3] = ['-', '_', '.'];
const MAX_PRINTED_BYTES: usize = 64;

/// What word processors and input methods turn `-` into.
const DASH_LOOK_ALIKES: &str =
    "\u{ad}\u{2010}\u{2011}\u{2012}\u{2013}\u{2014}\u{2015}\u{2212}\u{fe58}\u{fe63}\u{ff0d}";

/// How a parser would read one argument.
pub(crate) enum Spelling<'a> {
    /// `--name` or `--name=value`; holds the name.
    Long(&'a str),
    /// `-abc`; holds all that follows the dash.
    Short(&'a str),
    /// `--`.
    Terminator,
    /// `@file`.
    ArgumentFile,
    /// Meant as a flag, but not a plain one; holds what there is of an ASCII name.
    Malformed(&'a str),
    /// Anything else.
    Word,
}

impl<'a> Spelling<'a> {
    pub(crate) fn of(option: &'a str) -> Self {
        if option == "--" {
            return Self::Terminator;
        }
        if option.starts_with('@') {
            return Self::ArgumentFile;
        }
        if !option.trim_start().starts_with(is_dash) {
            return Self::Word;
        }

        let body = option.trim_start().trim_start_matches(is_dash);
        let name = body.split(|c| !is_name_char(c)).next().unwrap_or_default();
        let rest = &body[name.len()..];
        let plain = !name.is_empty() && (rest.is_empty() || rest.starts_with('='));
        match option.strip_suffix(body) {
            Some("--") if plain => Self::Long(name),
            Some("-") if plain => Self::Short(body),
            _ => Self::Malformed(name),
        }
    }
}

fn is_dash(c: char) -> bool {
    c == '-' || DASH_LOOK_ALIKES.contains(c)
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || SEPARATORS.contains(&c)
}

/// Whether `flag` can be shown in a message: short, ASCII, and with no value attached.
pub(crate) fn printable_flag(flag: &str) -> bool {
    flag.starts_with('-') && flag.len() <= MAX_PRINTED_BYTES && flag.chars().all(is_name_char)
}

/// A name without case and separators, so that `--session-id` and `--sessionId` compare equal.
pub(crate) fn fold(name: &str) -> String {
    name.replace(SEPARATORS, "").to_ascii_lowercase()
}

/// The folded names that `name` could stand for: itself, and the flag that `no-` would negate.
pub(crate) fn readings(name: &str) -> impl Iterator<Item = String> {
    let negated = name
        .split_once(SEPARATORS)
        .filter(|(first, _)| first.eq_ignore_ascii_case("no"))
        .map(|(_, rest)| rest);
    std::iter::once(name)
        .chain(negated)
        .map(fold)
        .filter(|reading| !reading.is_empty())
}

/// Whether `text` fits `pattern`, in which `*` stands for any run of characters.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(inner) = text.strip_prefix(head).and_then(|t| t.strip_suffix(tail)) else {
        return false;
    };
    middle
        .split('*')
        .try_fold(inner, |left, piece| Some(left.split_once(piece)?.1))
        .is_some()
}
