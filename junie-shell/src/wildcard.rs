//! Wildcards for short names, with nothing to compile.

use wildcard::WildcardBuilder;

fn builder(pattern: &str) -> WildcardBuilder<'_, u8> {
    let builder = WildcardBuilder::new(pattern.as_bytes());
    builder.without_escape().case_insensitive(true)
}

fn is_match(pattern: WildcardBuilder<'_, u8>, name: &str) -> bool {
    let pattern = pattern.build();
    pattern.is_ok_and(|pattern| pattern.is_match(name.as_bytes()))
}

/// Whether a name matches a pattern, in any case. `*` is any text, and nothing else is special.
pub fn matches(pattern: &str, name: &str) -> bool {
    match pattern.contains('*') {
        true => is_match(builder(pattern).without_one_metasymbol(), name),
        false => pattern.eq_ignore_ascii_case(name),
    }
}

/// The same as [`matches()`], but the case counts.
pub fn matches_exactly(pattern: &str, name: &str) -> bool {
    is_match(
        builder(pattern)
            .without_one_metasymbol()
            .case_insensitive(false),
        name,
    )
}

/// Whether a name matches one of the patterns in a list that spaces separate.
pub fn matches_any(patterns: &str, name: &str) -> bool {
    patterns
        .split_ascii_whitespace()
        .any(|pattern| matches(pattern, name))
}

/// Whether a word is in a list that spaces separate.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// Whether a shell may expand a glob to this name, in any case. `[…]` counts as any one byte.
pub fn may_expand_to(glob: &str, name: &str) -> bool {
    let (mut pattern, mut rest) = (String::new(), glob);
    while let Some((before, class)) = rest.split_once('[')
        && let Some((_, after)) = class.split_once(']')
    {
        pattern.extend([before, "?"]);
        rest = after;
    }
    is_match(builder(&(pattern + rest)), name)
}

#[cfg(test)]
mod tests {
    use super::may_expand_to;

    #[test]
    fn wildcards_stand_for_text() {
        for (pattern, name) in [
            ("", ""),
            ("*", ""),
            ("a*c", "aBcbC"),
            (".e?v", ".env"),
            (".[a-z]nv*", ".env"),
            ("a[", "a["),
        ] {
            assert!(may_expand_to(pattern, name), "{pattern} {name}");
        }
        for (pattern, name) in [
            ("", "a"),
            ("a", ""),
            ("a*c", "acb"),
            ("?", "ab"),
            ("a[", "ab"),
        ] {
            assert!(!may_expand_to(pattern, name), "{pattern} {name}");
        }
    }
}
