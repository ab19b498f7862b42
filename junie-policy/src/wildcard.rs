//! Wildcards for short names, with nothing to compile.

/// Whether a name fits a pattern, in any case. `*` is any text; `?` and `[…]` are any one byte.
pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    let (mut pattern, mut name) = (pattern.as_bytes(), name.as_bytes());
    // Where to go on if the last `*` has to take one more byte.
    let mut retry = None;
    loop {
        if let [b'*', rest @ ..] = pattern {
            pattern = rest;
            retry = Some((pattern, name));
            continue;
        }
        let [letter, rest_of_name @ ..] = name else {
            return pattern.is_empty();
        };
        if let Some(rest) = after_letter(pattern, *letter) {
            (pattern, name) = (rest, rest_of_name);
        } else if let Some((after_star, [_, later @ ..])) = retry {
            (pattern, name) = (after_star, later);
            retry = Some((pattern, name));
        } else {
            return false;
        }
    }
}

/// The rest of the pattern, if its start fits this letter.
fn after_letter(pattern: &[u8], letter: u8) -> Option<&[u8]> {
    let (first, rest) = pattern.split_first()?;
    if *first == b'['
        && let Some(end) = rest.iter().position(|byte| *byte == b']')
    {
        return Some(&rest[end + 1..]);
    }
    (*first == b'?' || first.eq_ignore_ascii_case(&letter)).then_some(rest)
}

/// Whether a name fits one of the patterns in a list that spaces separate.
pub(crate) fn fits_any(patterns: &str, name: &str) -> bool {
    patterns
        .split_ascii_whitespace()
        .any(|pattern| fits(pattern, name))
}

/// Whether a word is in a list that spaces separate.
pub(crate) fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

#[cfg(test)]
mod tests {
    use super::fits;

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
            assert!(fits(pattern, name), "{pattern} {name}");
        }
        for (pattern, name) in [
            ("", "a"),
            ("a", ""),
            ("a*c", "acb"),
            ("?", "ab"),
            ("a[", "ab"),
        ] {
            assert!(!fits(pattern, name), "{pattern} {name}");
        }
    }
}
