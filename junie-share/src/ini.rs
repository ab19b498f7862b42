//! The one reader of `name = value` files, for npm, pnpm, pip and Go.

/// The rules in which the tools differ.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    /// `;` or `#` starts a comment in a value too, and a name alone is `true`.
    Npm,
    /// `:` also ends a name, and a line that is indented further continues a value.
    Pip,
    /// Names and values only.
    Go,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Line<'t> {
    /// A section's header, or a line that the tool itself would refuse.
    Other(&'t str),
    Setting {
        name: &'t str,
        value: &'t str,
    },
    /// One more line of the value of `name`.
    More {
        name: &'t str,
        value: &'t str,
    },
}

/// The lines of `text`, without comments, since old tokens are kept in them.
pub(crate) fn lines(text: &str, dialect: Dialect) -> Vec<Line<'_>> {
    let separators: &[char] = match dialect {
        Dialect::Pip => &['=', ':'],
        Dialect::Npm | Dialect::Go => &['='],
    };
    let mut lines = Vec::new();
    // The indentation and the name of the setting that a line may continue.
    let mut open: Option<(usize, &str)> = None;
    for line in text.lines() {
        let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        if let Some((_, name)) = open.filter(|(depth, _)| indent > *depth) {
            lines.push(Line::More {
                name,
                value: content,
            });
            continue;
        }
        let setting = match content.split_once(separators) {
            _ if content.starts_with('[') => None,
            Some((name, value)) => Some((name.trim(), value.trim())),
            None => (dialect == Dialect::Npm).then(|| (without_comment(content), "true")),
        };
        open = setting
            .filter(|_| dialect == Dialect::Pip)
            .map(|(name, _)| (indent, name));
        lines.push(match setting {
            Some((name, value)) if dialect == Dialect::Npm => Line::Setting {
                name,
                value: without_comment(value),
            },
            Some((name, value)) => Line::Setting { name, value },
            None => Line::Other(content),
        });
    }
    lines
}

/// The settings alone, for a dialect without sections.
pub(crate) fn settings(text: &str, dialect: Dialect) -> impl Iterator<Item = (&str, &str)> {
    let lines = lines(text, dialect).into_iter();
    lines.filter_map(|line| match line {
        Line::Setting { name, value } => Some((name, value)),
        Line::Other(_) | Line::More { .. } => None,
    })
}

/// As npm reads it: only a value that is wholly in quotes, or a backslash, keeps a `;` or `#`.
fn without_comment(value: &str) -> &str {
    let is_in = |quote| value.len() > 1 && value.starts_with(quote) && value.ends_with(quote);
    if is_in('"') || is_in('\'') {
        return value;
    }
    let mut marks = value.match_indices([';', '#']).map(|(start, _)| start);
    // To cut a URL inside its password would keep the first half from being seen as one.
    let is_in_login = |start: usize| {
        let word = value[start..].split(char::is_whitespace).next();
        value[..start].contains("://")
            && word.is_some_and(|word| word.contains('@'))
            && !value[..start].ends_with(char::is_whitespace)
    };
    let start = marks.find(|&start| !value[..start].ends_with('\\') && !is_in_login(start));
    start.map_or(value, |start| value[..start].trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn npm_ends_a_value_at_a_comment_unless_it_is_quoted_or_escaped() {
        let text = "a=1;old\nb = \"x;y\"\nc=x\\;y # z\n; d=4\ne";
        let expected = [("a", "1"), ("b", "\"x;y\""), ("c", "x\\;y"), ("e", "true")];
        assert_eq!(Vec::from_iter(settings(text, Dialect::Npm)), expected);
    }
}
