//! Finds unknown credentials in one string, through the encodings that may hide them.

use std::borrow::Cow;

use crate::encoding::{self, Encoding, Span, base64_digit, digit_runs};
use crate::{MARKER, Rule, assignments, flags, shapes, terminal, urls};

/// Layers that are peeled. Text that still decodes after these is removed.
pub(crate) const MAX_DEPTH: usize = 8;
/// Bytes that may be decoded for each byte of a string. A string that needs more is removed.
const WORK_PER_BYTE: usize = 64;
/// Base64 of `token=abc`.
const MIN_BASE64_DIGITS: usize = 12;

/// Says whether a decoded block is a document with a secret in it, given the depth that is left.
pub(crate) type DocumentCheck<'a> = &'a dyn Fn(&str, usize) -> Option<Rule>;

/// `text` without its credentials and the first rule that applied, or `None` if it has none.
pub(crate) fn redact(text: &str, depth: usize, check: DocumentCheck<'_>) -> Option<(String, Rule)> {
    // Userinfo goes whole, which leaves a URL that still parses.
    let userinfo = urls::find_userinfo(text);
    let text = replace(text, &userinfo, "");

    let mut finder = Finder {
        budget: text.len() * WORK_PER_BYTE,
        rule: None,
        check,
    };
    let spans = finder.find(&text, depth);
    let rule = userinfo
        .first()
        .map(|_| Rule::UrlUserinfo)
        .or(finder.rule)?;
    Some((replace(&text, &spans, MARKER).into_owned(), rule))
}

struct Finder<'a> {
    budget: usize,
    rule: Option<Rule>,
    check: DocumentCheck<'a>,
}

impl Finder<'_> {
    fn find(&mut self, text: &str, depth: usize) -> Vec<Span> {
        let mut found = Vec::new();
        self.add(&mut found, Rule::TokenShape, shapes::find(text));
        self.add(&mut found, Rule::Assignment, assignments::find(text));
        self.add(&mut found, Rule::Assignment, flags::find(text));
        if text.contains('@') {
            self.add(
                &mut found,
                Rule::UrlUserinfo,
                urls::find_in_data_sources(text),
            );
        }
        if text.contains("://") {
            self.add(&mut found, Rule::Assignment, urls::find_in_paths(text));
            self.add(&mut found, Rule::UrlUserinfo, urls::find_userinfo(text));
        }

        let bytes = text.as_bytes();
        let escapes = [
            (b'%', Encoding::Percent),
            (b'\\', Encoding::Backslash),
            (b'&', Encoding::Xml),
        ];
        let escapes = escapes.into_iter().filter(|(sign, _)| bytes.contains(sign));
        let codes = terminal::has_code(bytes).then_some(Encoding::Terminal);
        for encoding in escapes.map(|(_, encoding)| encoding).chain(codes) {
            let decoded = encoding.decode(bytes);
            if *decoded != bytes {
                let spans = self.find_decoded(&as_text(&decoded), depth);
                found.extend(encoding.locate(bytes, &spans));
            }
        }
        for block in digit_runs(bytes, MIN_BASE64_DIGITS, base64_digit) {
            if self.block_holds_secret(&bytes[block.clone()], depth) {
                let padding = bytes[block.end..]
                    .iter()
                    .take(2)
                    .take_while(|&&b| b == b'=');
                found.push(block.start..block.end + padding.count());
            }
        }
        encoding::merge(&mut found);
        found
    }

    /// A block goes whole, since what is left of it would not decode.
    fn block_holds_secret(&mut self, block: &[u8], depth: usize) -> bool {
        let decoded = Encoding::Base64 { skip: 0 }.decode(block);
        let Ok(decoded) = str::from_utf8(&decoded) else {
            return false;
        };
        if let Some(rule) = depth
            .checked_sub(1)
            .and_then(|depth| (self.check)(decoded, depth))
        {
            self.rule.get_or_insert(rule);
            return true;
        }
        !self.find_decoded(decoded, depth).is_empty()
    }

    fn find_decoded(&mut self, decoded: &str, depth: usize) -> Vec<Span> {
        match (depth.checked_sub(1), self.budget.checked_sub(decoded.len())) {
            (Some(depth), Some(budget)) => {
                self.budget = budget;
                self.find(decoded, depth)
            }
            _ => {
                self.rule.get_or_insert(Rule::Unexamined);
                std::iter::once(0..decoded.len()).collect()
            }
        }
    }

    fn add(&mut self, found: &mut Vec<Span>, rule: Rule, spans: Vec<Span>) {
        for span in spans.into_iter().filter(|span| !span.is_empty()) {
            self.rule.get_or_insert(rule);
            found.push(span);
        }
    }
}

/// Bytes that are not UTF-8 become `?`, one for one, so that positions stay right.
fn as_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text
}

fn replace<'t>(text: &'t str, spans: &[Span], replacement: &str) -> Cow<'t, str> {
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut output = String::with_capacity(text.len());
    let mut copied = 0;
    for span in spans {
        output.push_str(&text[copied..text.floor_char_boundary(span.start).max(copied)]);
        output.push_str(replacement);
        copied = text.ceil_char_boundary(span.end);
    }
    output.push_str(&text[copied..]);
    Cow::Owned(output)
}
