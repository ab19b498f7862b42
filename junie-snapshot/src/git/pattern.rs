//! One line of a `.gitignore`.
//!
//! The usual glob crates differ from Git: they expand braces, lack `[:alpha:]`, and compile a
//! regular expression first, which takes longer than a whole snapshot of a small project.

pub(crate) struct Pattern {
    pub(crate) is_negated: bool,
    is_for_folders: bool,
    target: Target,
}

enum Target {
    /// A pattern without a slash applies at any depth.
    Name(Glob),
    Path(Vec<Part<Glob>>),
}

/// `Any` is `*` among bytes, and `**` among names.
enum Part<T> {
    One(T),
    Any,
}

struct Glob(Vec<Part<ByteSet>>);

#[derive(Clone, Copy, Default)]
struct ByteSet([u64; 4]);

impl Pattern {
    /// Comments, blank lines and lines that Git would never match are left out.
    pub(crate) fn parse_lines(text: &[u8], ignores_case: bool) -> Vec<Self> {
        let lines = text.split(|&byte| byte == b'\n');
        lines
            .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
            .filter(|line| !line.starts_with(b"#"))
            .filter_map(|line| Self::parse(without_trailing_spaces(line), ignores_case))
            .collect()
    }

    pub(crate) fn parse(line: &[u8], ignores_case: bool) -> Option<Self> {
        let is_negated = line.starts_with(b"!");
        let line = &line[usize::from(is_negated)..];
        let is_for_folders = line.ends_with(b"/");
        let line = &line[..line.len() - usize::from(is_for_folders)];
        let target = match line.contains(&b'/') {
            _ if line.is_empty() => return None,
            true => Target::Path(parse_path(line, ignores_case)?),
            false => Target::Name(Glob::parse(line, ignores_case)?),
        };
        Some(Self {
            is_negated,
            is_for_folders,
            target,
        })
    }

    /// `path` is relative to the pattern's folder, and `name` is its last part.
    pub(crate) fn matches(&self, path: &[u8], name: &[u8], is_folder: bool) -> bool {
        match &self.target {
            _ if self.is_for_folders && !is_folder => false,
            Target::Name(glob) => glob.matches(name),
            Target::Path(parts) => {
                let names = path.split(|&byte| byte == b'/');
                !matches!(parts.last(), Some(Part::One(last)) if !last.matches(name))
                    && matches_all(parts, names, |glob, name| glob.matches(name))
            }
        }
    }
}

fn without_trailing_spaces(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b' '] = line {
        let backslashes = rest.iter().rev().take_while(|&&byte| byte == b'\\').count();
        if backslashes % 2 == 1 {
            break;
        }
        line = rest;
    }
    line
}

fn parse_path(line: &[u8], ignores_case: bool) -> Option<Vec<Part<Glob>>> {
    let names = line
        .strip_prefix(b"/")
        .unwrap_or(line)
        .split(|&byte| byte == b'/');
    let part = |name: &[u8]| match name.len() > 1 && name.iter().all(|&byte| byte == b'*') {
        true => Some(Part::Any),
        false => Glob::parse(name, ignores_case).map(Part::One),
    };
    let mut parts: Vec<_> = names.map(part).collect::<Option<_>>()?;
    // `a/**` is everything in `a`, but not `a` itself.
    if let Some(Part::Any) = parts.last() {
        parts.push(Part::One(Glob(vec![Part::Any])));
    }
    Some(parts)
}

impl Glob {
    fn parse(mut text: &[u8], ignores_case: bool) -> Option<Self> {
        let mut parts = Vec::new();
        while let Some((&byte, rest)) = text.split_first() {
            text = rest;
            let part = match byte {
                b'*' => Part::Any,
                b'?' => Part::One(ByteSet([u64::MAX; 4])),
                b'[' => Part::One(parse_class(&mut text, ignores_case)?),
                _ => {
                    let mut set = ByteSet::default();
                    set.insert(unescaped(byte, &mut text)?, ignores_case);
                    Part::One(set)
                }
            };
            parts.push(part);
        }
        Some(Self(parts))
    }

    fn matches(&self, name: &[u8]) -> bool {
        // Most patterns end in plain text, and most names end otherwise.
        if let (Some(Part::One(set)), Some(&last)) = (self.0.last(), name.last())
            && !set.contains(last)
        {
            return false;
        }
        matches_all(&self.0, name.iter(), |set, &&byte| set.contains(byte))
    }
}

/// Reads what follows a `[`, up to and including its `]`.
fn parse_class(text: &mut &[u8], ignores_case: bool) -> Option<ByteSet> {
    let is_negated = matches!(text.first(), Some(b'!' | b'^'));
    *text = &text[usize::from(is_negated)..];
    let mut set = ByteSet::default();
    loop {
        if let Some(is_member) = take_named_class(text) {
            let members = (0..=u8::MAX).filter(is_member);
            members.for_each(|byte| set.insert(byte, ignores_case));
        } else {
            let first = unescaped(*text.split_off_first()?, text)?;
            set.insert(first, ignores_case);
            if let [b'-', last, rest @ ..] = *text
                && *last != b']'
            {
                *text = rest;
                (first..=unescaped(*last, text)?).for_each(|byte| set.insert(byte, ignores_case));
            }
        }
        if let Some(rest) = text.strip_prefix(b"]") {
            *text = rest;
            return Some(ByteSet(
                set.0.map(|bits| if is_negated { !bits } else { bits }),
            ));
        }
    }
}

type IsMember = fn(&u8) -> bool;

fn take_named_class(text: &mut &[u8]) -> Option<IsMember> {
    const CLASSES: [(&str, IsMember); 12] = [
        ("[:alnum:]", u8::is_ascii_alphanumeric),
        ("[:alpha:]", u8::is_ascii_alphabetic),
        ("[:blank:]", |byte| matches!(byte, b' ' | b'\t')),
        ("[:cntrl:]", u8::is_ascii_control),
        ("[:digit:]", u8::is_ascii_digit),
        ("[:graph:]", u8::is_ascii_graphic),
        ("[:lower:]", u8::is_ascii_lowercase),
        ("[:print:]", |byte| matches!(byte, b' '..=b'~')),
        ("[:punct:]", u8::is_ascii_punctuation),
        ("[:space:]", u8::is_ascii_whitespace),
        ("[:upper:]", u8::is_ascii_uppercase),
        ("[:xdigit:]", u8::is_ascii_hexdigit),
    ];
    let mut classes = CLASSES.into_iter();
    let (name, is_member) = classes.find(|(name, _)| text.starts_with(name.as_bytes()))?;
    *text = &text[name.len()..];
    Some(is_member)
}

fn unescaped(byte: u8, rest: &mut &[u8]) -> Option<u8> {
    match byte {
        b'\\' => rest.split_off_first().copied(),
        _ => Some(byte),
    }
}

impl ByteSet {
    fn insert(&mut self, byte: u8, ignores_case: bool) {
        let spellings = match ignores_case {
            true => [byte.to_ascii_lowercase(), byte.to_ascii_uppercase()],
            false => [byte, byte],
        };
        for byte in spellings {
            self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
        }
    }

    fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] & (1 << (byte % 64)) != 0
    }
}

/// After a mismatch only the latest `Any` takes one more item, so the time is never exponential.
fn matches_all<T, I: Iterator + Clone>(
    mut parts: &[Part<T>],
    mut items: I,
    fits: impl Fn(&T, &I::Item) -> bool,
) -> bool {
    let mut retry = None;
    loop {
        match parts.split_off_first() {
            Some(Part::Any) => retry = Some((parts, items.clone())),
            Some(Part::One(part)) if items.next().is_some_and(|item| fits(part, &item)) => {}
            None if items.next().is_none() => return true,
            _ => {
                let Some((later_parts, later_items)) = &mut retry else {
                    return false;
                };
                if later_items.next().is_none() {
                    return false;
                }
                (parts, items) = (*later_parts, later_items.clone());
            }
        }
    }
}
