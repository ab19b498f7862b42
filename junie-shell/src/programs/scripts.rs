//! Whether a script of `sed` or `awk` does more than print, and whether SQL destroys data.

use std::iter::Peekable;
use std::str::Chars;

type Letters<'s> = Peekable<Chars<'s>>;

/// Whether a `sed` script has only commands that are known to write no file and run nothing.
pub(super) fn sed_only_prints(script: &str) -> bool {
    let mut letters = script.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_harmless = match letter {
            '/' => skip_regex(&mut letters, '/'),
            '\\' => letters
                .next()
                .is_some_and(|delimiter| skip_regex(&mut letters, delimiter)),
            's' | 'y' => letters.next().is_some_and(|delimiter| {
                let is_closed =
                    skip_regex(&mut letters, delimiter) && skip_past(&mut letters, delimiter);
                while letters
                    .next_if(|flag| "gpiImM0123456789".contains(*flag))
                    .is_some()
                {}
                is_closed
            }),
            'a' | 'i' | 'c' | '#' => {
                letters.find(|next| *next == '\n');
                true
            }
            ':' | 'b' | 't' | 'T' => {
                while letters.next_if(|next| *next == ' ').is_some() {}
                while letters
                    .next_if(|next| next.is_ascii_alphanumeric() || *next == '_')
                    .is_some()
                {}
                true
            }
            _ => {
                letter.is_ascii_digit()
                    || letter.is_whitespace()
                    || "$,~+!;{}=pPdDnNgGhHxlqQzFIM".contains(letter)
            }
        };
        if !is_harmless {
            return false;
        }
    }
    true
}

/// Moves past the next `end` that has no backslash. False if there is none.
fn skip_past(letters: &mut Letters<'_>, end: char) -> bool {
    while let Some(letter) = letters.next() {
        if letter == end {
            return true;
        }
        if letter == '\\' {
            letters.next();
        }
    }
    false
}

/// The same for a regex, in whose brackets `end` is an ordinary letter.
fn skip_regex(letters: &mut Letters<'_>, end: char) -> bool {
    while let Some(letter) = letters.next() {
        match letter {
            _ if letter == end => return true,
            '\\' => drop(letters.next()),
            '[' => skip_brackets(letters),
            _ => {}
        }
    }
    false
}

fn skip_brackets(letters: &mut Letters<'_>) {
    letters.next_if_eq(&'^');
    letters.next_if_eq(&']');
    while let Some(letter) = letters.next().filter(|letter| *letter != ']') {
        if letter == '[' && letters.next_if_eq(&':').is_some() {
            letters.find(|next| *next == ']');
        }
    }
}

/// Whether an `awk` program is free of `system`, pipes and redirected prints.
pub(super) fn awk_only_prints(program: &str) -> bool {
    let mut letters = program.chars().peekable();
    let (mut word, mut previous) = (String::new(), ';');
    // How many brackets are open in a `print` statement.
    let mut printing: Option<usize> = None;
    while let Some(letter) = letters.next() {
        if letter.is_ascii_alphabetic() {
            word.push(letter);
        } else if std::mem::take(&mut word).starts_with("print") {
            printing = Some(0);
        }
        let is_harmless = match letter {
            '"' => skip_past(&mut letters, '"'),
            '/' if "(,~!{};&|=\n".contains(previous) => skip_regex(&mut letters, '/'),
            '|' => letters.next_if_eq(&'|').is_some(),
            '>' => printing != Some(0),
            '@' => false,
            '#' => {
                while letters.next_if(|next| *next != '\n').is_some() {}
                true
            }
            _ => word != "system",
        };
        if !is_harmless {
            return false;
        }
        printing = match letter {
            '(' => printing.map(|open| open + 1),
            ')' => printing.map(|open| open.saturating_sub(1)),
            ';' | '}' => None,
            '\n' if !",\\&|".contains(previous) => None,
            _ => printing,
        };
        if !matches!(letter, ' ' | '\t') {
            previous = letter;
        }
    }
    true
}

/// Whether a statement for a database drops or deletes something, or overwrites a whole table.
pub(super) fn destroys_data(statements: &str) -> bool {
    let statements = statements.to_ascii_lowercase();
    let calls = [".drop(", ".dropdatabase(", ".deletemany("];
    let starts = ["drop ", "truncate ", "delete from "];
    calls.iter().any(|call| statements.contains(call))
        || statements
            .split([';', '\n'])
            .map(str::trim_start)
            .any(|statement| {
                starts.iter().any(|start| statement.starts_with(start))
                    || (statement.starts_with("update ")
                        && statement.contains(" set ")
                        && !statements.contains("where"))
                    || (statement.starts_with("alter ") && statement.contains(" drop "))
            })
}
