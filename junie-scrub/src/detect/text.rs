//! Finds unknown credentials in one string, through the encodings that may hide them.

use std::borrow::Cow;

use zeroize::Zeroizing;

use crate::decode::encoding::{self, Encoding, MAX_FINDINGS, Span, base64_digit, digit_runs};
use crate::decode::terminal;
use crate::detect::{assignments, flags, shapes, urls};
use crate::{MARKER, Rule};

/// Layers that are peeled. Text that still decodes after these is removed.
pub(crate) const MAX_DEPTH: usize = 8;
/// Bytes that may be decoded for each byte of a string. A string that needs more is removed.
const WORK_PER_BYTE: usize = 64;
const WINDOW: usize = 256 << 10;
/// What a window sees on either side, and so the longest escaped credential that is sure to go.
const MARGIN: usize = 32 << 10;
/// Base64 of `token=abc`.
const MIN_BASE64_DIGITS: usize = 12;

/// Says whether a decoded block is a document with a secret in it, given the depth that is left.
pub(crate) type DocumentCheck<'a> = &'a dyn Fn(&str, usize) -> Option<Rule>;

/// Removes the credentials from `text`, and gives the first rule that applied.
pub(crate) fn redact(
    text: &mut Cow<'_, str>,
    depth: usize,
    check: DocumentCheck<'_>,
) -> Option<Rule> {
    // Userinfo goes whole, which leaves a URL that still parses.
    let userinfo = urls::find_userinfo(text);
    replace(text, &userinfo, "");

    let mut finder = Finder {
        budget: text.len() * WORK_PER_BYTE,
        rule: userinfo.first().map(|_| Rule::UrlUserinfo),
        check,
    };
    let spans = finder.find(text, depth);
    replace(text, &spans, MARKER);
    finder.rule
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
            self.find_escaped(encoding, bytes, depth, &mut found);
        }
        for block in digit_runs(bytes, MIN_BASE64_DIGITS, base64_digit) {
            if found.len() <= MAX_FINDINGS && self.block_holds_secret(&bytes[block.clone()], depth)
            {
                let padding = bytes[block.end..]
                    .iter()
                    .take(2)
                    .take_while(|&&b| b == b'=');
                found.push(block.start..block.end + padding.count());
            }
        }
        if found.len() > MAX_FINDINGS {
            self.rule = Some(Rule::Unexamined);
            return std::iter::once(0..text.len()).collect();
        }
        encoding::merge(&mut found);
        found
    }

    /// A long text is decoded window by window, since each layer would be a copy of it.
    fn find_escaped(
        &mut self,
        encoding: Encoding,
        text: &[u8],
        depth: usize,
        found: &mut Vec<Span>,
    ) {
        // What is left of a window is never cut again.
        let step = if text.len() <= WINDOW + 2 * MARGIN {
            usize::MAX
        } else {
            WINDOW
        };
        for start in (0..text.len()).step_by(step) {
            let own = start..start.saturating_add(step);
            let offset = start.saturating_sub(MARGIN);
            let window = &text[offset..text.len().min(own.end.saturating_add(MARGIN))];
            let decoded = Zeroizing::new(encoding.decode_text(window));
            // Every escape is longer than what it stands for.
            if decoded.len() < window.len() && found.len() <= MAX_FINDINGS {
                let spans = encoding.locate(window, &self.find_decoded(&decoded, depth));
                let spans = spans.into_iter().map(|span| encoding::shift(span, offset));
                // What lies in a margin is judged by the window that sees all around it.
                found.extend(spans.filter(|span| span.start < own.end && span.end > own.start));
            }
        }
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

/// In place, so that a long text is never held twice.
fn replace(text: &mut Cow<'_, str>, spans: &[Span], replacement: &str) {
    if spans.is_empty() {
        return;
    }
    let whole_characters =
        |span: &Span| text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
    let spans: Vec<Span> = spans.iter().map(whole_characters).collect();
    // With this much room in front, writing never overtakes reading.
    let room = spans.len() * replacement.len();
    let mut bytes = std::mem::take(text).into_owned().into_bytes();
    bytes.splice(..0, std::iter::repeat_n(0, room));
    let (mut read, mut written) = (room, 0);
    for span in spans {
        let kept = read..read.max(room + span.start);
        bytes.copy_within(kept.clone(), written);
        written += kept.len();
        bytes[written..][..replacement.len()].copy_from_slice(replacement.as_bytes());
        written += replacement.len();
        read = room + span.end;
    }
    bytes.drain(written..read);
    *text = encoding::into_text(bytes).into();
}
