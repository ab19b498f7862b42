//! YAML, without the surprises that matter in a list of arguments.

use serde_json::{Number, Value};
use serde_saphyr::granit_parser::{Parser, ScalarStyle, Span};
use serde_saphyr::{NonFiniteFloatPolicy, Options};

use crate::error::{DocumentError, Fault};
use crate::numbers::Numbers;

pub(crate) fn read(text: &str, numbers: Numbers) -> Result<Value, DocumentError> {
    let mut quoted = String::new();
    let mut copied = 0;
    // The second reading reports a syntax error.
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let Some((scalar, ScalarStyle::Plain { .. })) = event.scalar() else {
            continue;
        };
        if let Some(fault) = misreading(text, scalar, &span) {
            let place = (span.start.line(), span.start.col() + 1);
            return Err(DocumentError::new(fault, Some(place)));
        }
        let range = span.byte_range().unwrap_or_default();
        if numbers == Numbers::AsTyped
            && would_be_respelt(scalar)
            && text.get(range.clone()) == Some(scalar)
            && let Some(before) = text.get(copied..range.start)
        {
            quoted.extend([before, "'", scalar, "'"]);
            copied = range.end;
        }
    }
    quoted.push_str(&text[copied..]);
    serde_saphyr::from_str_with_options(&quoted, options()).map_err(explain)
}

/// Whether an unquoted word may be a number or a switch that JSON writes in another way.
fn would_be_respelt(word: &str) -> bool {
    let is_word_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte);
    let is_as_in_json = ["", "true", "false"].contains(&word)
        || word.eq_ignore_ascii_case("null")
        || word.parse().is_ok_and(|n: Number| n.to_string() == word);
    word.bytes().all(is_word_byte) && !is_as_in_json
}

fn options() -> Options {
    serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
    }
}

fn explain(error: serde_saphyr::Error) -> DocumentError {
    use serde_saphyr::Error;

    let fault = match &error {
        Error::DuplicateMappingKey { .. } => Fault::RepeatedKey,
        // What an alias stands for has been read once, so it can only fail by its size.
        Error::Budget { .. }
        | Error::AliasError { .. }
        | Error::AliasReplayLimitExceeded { .. } => Fault::TooComplex,
        _ => Fault::Yaml,
    };
    let place = error.location();
    DocumentError::new(
        fault,
        place.map(|at| (at.line() as usize, at.column() as usize)),
    )
}

/// What is valid YAML, and not what its writer meant. `// name:` is a key like any other, so the
/// entry would count although it was taken out. A path such as `//host/share` passes as a value.
fn misreading(text: &str, scalar: &str, span: &Span) -> Option<Fault> {
    let is_comment = |word: &str| word.starts_with("//") || word.starts_with("/*");
    let after = span.end.byte_offset().and_then(|end| text.get(end..));
    let is_key = after.is_some_and(|after| after.trim_start_matches(' ').starts_with(':'));
    let is_prose = scalar.contains([' ', '"']);
    if (is_prose && is_comment(scalar)) || (is_key && scalar.split(' ').any(is_comment)) {
        return Some(Fault::SlashCommentInYaml);
    }
    // It indents nothing, and ends no key.
    let has_no_break_space = scalar.starts_with('\u{a0}') || scalar.contains(":\u{a0}");
    has_no_break_space.then_some(Fault::NoBreakSpace)
}
