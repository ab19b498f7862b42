//! One pass over a document, and over the documents inside its strings.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Write;

use crate::decode::encoding::MAX_FINDINGS;
use crate::detect::names::MAX_NAME;
use crate::detect::{shapes, text};
use crate::json::context::{self, Context};
use crate::json::reader::{MAX_NESTING, Node, Reader};
use crate::json::rewriter::Rewriter;
use crate::{KnownSecrets, MARKER, Removal, Rule};

/// Removing one credential can lay bare another. Text that has not settled by now goes whole.
const MAX_PASSES: usize = 4;
const MAX_REMEMBERED_KEYS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strength {
    KnownOnly,
    Full,
}

/// What becomes of a value.
pub(crate) enum Fate {
    Stays,
    Becomes(String),
    Goes,
}

pub(crate) struct Walk<'w> {
    pub(crate) reader: Reader<'w>,
    pub(crate) redactor: Redactor<'w>,
    pub(crate) rewriter: Rewriter<'w>,
    /// The pointer to where the walk is, ready to be reported.
    here: Removal,
    report: &'w mut dyn FnMut(&Removal),
    /// Keys that passed a full scrub. Most documents repeat a few keys many times.
    clean_keys: HashSet<String>,
}

impl<'w> Walk<'w> {
    pub(crate) fn new(
        reader: Reader<'w>,
        redactor: Redactor<'w>,
        output: &'w mut dyn FnMut(&str),
        report: &'w mut dyn FnMut(&Removal),
    ) -> Self {
        Self {
            reader,
            redactor,
            rewriter: Rewriter::new(reader, output),
            here: Removal {
                pointer: String::new(),
                rule: Rule::Unexamined,
            },
            report,
            clean_keys: HashSet::new(),
        }
    }

    /// Scrubs the next value, whatever the keys above it.
    pub(crate) fn value(&mut self) {
        let start = self.reader.start();
        let node = self.reader.node();
        let fate = self.judge(node, Context::Plain);
        self.mark(start, &fate);
    }

    /// Lets `visit` read the value of each entry of the open object, unless its key is a secret.
    pub(crate) fn each_entry(&mut self, mut visit: impl FnMut(&mut Self, &str) -> Fate) {
        while self.reader.has_member() {
            let (entry_start, length) = (self.reader.start(), self.here.pointer.len());
            let key = self.reader.key();
            let start = self.reader.start();
            let fate = if let Some(rule) = self.secret_in_key(&key) {
                self.descend(MARKER);
                self.reader.skip();
                self.condemn(rule)
            } else {
                self.descend(&key);
                visit(self, &key)
            };
            self.here.pointer.truncate(length);
            match fate {
                Fate::Goes => self.rewriter.remove(entry_start..self.reader.position),
                other => self.mark(start, &other),
            }
        }
    }

    /// Lets `visit` read each item of the open array.
    pub(crate) fn each_item(&mut self, mut visit: impl FnMut(&mut Self, usize)) {
        let (mut index, length) = (0, self.here.pointer.len());
        while self.reader.has_member() {
            let _ = write!(self.here.pointer, "/{index}");
            visit(self, index);
            self.here.pointer.truncate(length);
            index += 1;
        }
    }

    /// Reports the value that has just been read.
    pub(crate) fn condemn(&mut self, rule: Rule) -> Fate {
        self.here.rule = rule;
        (self.report)(&self.here);
        Fate::Goes
    }

    fn descend(&mut self, key: &str) {
        self.here.pointer.push('/');
        for character in key.chars() {
            match character {
                '~' => self.here.pointer.push_str("~0"),
                '/' => self.here.pointer.push_str("~1"),
                other => self.here.pointer.push(other),
            }
        }
    }

    fn mark(&mut self, start: usize, fate: &Fate) {
        let span = start..self.reader.position;
        match fate {
            Fate::Stays => {}
            Fate::Becomes(text) => self.rewriter.replace(span, text),
            Fate::Goes => self.rewriter.replace(span, MARKER),
        }
    }

    fn is_full(&self) -> bool {
        self.redactor.strength == Strength::Full
    }

    fn secret_in_key(&mut self, key: &str) -> Option<Rule> {
        if self.clean_keys.contains(key) {
            return None;
        }
        let rule = self.redactor.redact(key.into()).map(|(_, rule)| rule);
        let has_room = self.clean_keys.len() < MAX_REMEMBERED_KEYS && key.len() <= MAX_NAME;
        // Strength changes mid-walk, and a weaker pass cannot vouch for a full one.
        if rule.is_none() && self.is_full() && has_room {
            self.clean_keys.insert(key.to_owned());
        }
        rule
    }

    /// Reads the rest of `node`, and scrubs what is inside it.
    fn judge(&mut self, node: Node<'w>, context: Context) -> Fate {
        let reason = match node {
            Node::TooDeep => Some(Rule::Unexamined),
            Node::Number(digits) if self.redactor.known.found_in(digits) => Some(Rule::KnownValue),
            _ => context.condemns(&node).filter(|_| self.is_full()),
        };
        if let Some(rule) = reason {
            return self.condemn(rule);
        }
        match node {
            Node::Text(text) => {
                if let Some((redacted, rule)) = self.redactor.redact(text) {
                    let gone = self.condemn(rule);
                    let is_all_secret = self.is_full() && redacted.trim() == MARKER;
                    return if is_all_secret {
                        gone
                    } else {
                        Fate::Becomes(redacted)
                    };
                }
            }
            Node::Array => self.array(context),
            Node::Object => self.object(context),
            Node::Word | Node::Number(_) | Node::TooDeep => {}
        }
        Fate::Stays
    }

    fn array(&mut self, context: Context) {
        let nesting = self.reader.nesting;
        let (mut before, mut is_in_key) = (None::<Cow<'_, str>>, false);
        self.each_item(|walk, index| {
            let start = walk.reader.start();
            let item = walk.reader.node();
            let mut ahead = walk.reader;
            let is_pair = || {
                index == 1 && {
                    ahead.close_down_to(nesting);
                    !ahead.has_member()
                }
            };
            let announced = (before.as_ref())
                .and_then(|before| context::announced_in_list(before, &item, is_pair));
            before = item.text().filter(|text| text.len() <= MAX_NAME).cloned();

            let line = item.text();
            let continues_key = is_in_key && line.is_some_and(|line| line != MARKER);
            is_in_key = line.is_some_and(|line| shapes::is_in_private_key(line, is_in_key));
            let fate = match continues_key && walk.is_full() {
                true => walk.condemn(Rule::TokenShape),
                false => walk.judge(item, announced.map_or(context, Context::Named)),
            };
            walk.mark(start, &fate);
            // The next item is judged beside this one as a second scrub would see it.
            match fate {
                Fate::Stays => {}
                Fate::Becomes(text) => before = (text.len() <= MAX_NAME).then_some(text.into()),
                Fate::Goes => before = None,
            }
        });
    }

    fn object(&mut self, context: Context) {
        let (object, mut announced) = (self.reader, None);
        self.each_entry(|walk, key| {
            let node = walk.reader.node();
            let named = match key.eq_ignore_ascii_case("value") {
                true => *announced.get_or_insert_with(|| context::announced_in_object(object)),
                false => None,
            };
            let context = named.map_or_else(|| context.below(key, &node), Context::Named);
            walk.judge(node, context)
        });
    }
}

/// Scrubs one string.
#[derive(Clone, Copy)]
pub(crate) struct Redactor<'k> {
    known: &'k KnownSecrets,
    pub(crate) strength: Strength,
    /// How many more documents or encodings may lie inside this one.
    depth: usize,
}

impl<'k> Redactor<'k> {
    pub(crate) fn new(known: &'k KnownSecrets, strength: Strength) -> Self {
        Self {
            known,
            strength,
            depth: text::MAX_DEPTH,
        }
    }

    /// `text` without its secrets and the first rule that applied, or `None` if it has none.
    pub(crate) fn redact(self, mut text: Cow<'_, str>) -> Option<(String, Rule)> {
        let rule = self.redact_once(&mut text)?;
        let is_settled = (0..MAX_PASSES).any(|_| self.redact_once(&mut text).is_none());
        Some(match is_settled {
            true => (text.into_owned(), rule),
            false => (MARKER.to_owned(), Rule::Unexamined),
        })
    }

    fn redact_once(self, text: &mut Cow<'_, str>) -> Option<Rule> {
        if self.known.scrub_in_place(text) {
            return Some(Rule::KnownValue);
        }
        if self.strength == Strength::KnownOnly {
            return None;
        }
        if let Some(document) = document_in(text) {
            let (redacted, rule) = self.embedded(document, self.depth)?;
            *text = redacted.into();
            return Some(rule);
        }
        let check = |decoded: &str, depth| Some(self.embedded(document_in(decoded)?, depth)?.1);
        text::redact(text, self.depth, &check)
    }

    fn embedded(mut self, mut document: Reader<'_>, depth: usize) -> Option<(String, Rule)> {
        match depth.checked_sub(1) {
            Some(depth) => self.depth = depth,
            None => document.nesting = MAX_NESTING,
        }
        // Markers and indentation can make a document many times as long.
        let room = document.json.len() + MAX_FINDINGS * MARKER.len();
        let (mut text, mut length, mut first_rule) = (String::new(), 0, None);
        let mut output = |piece: &str| {
            length += piece.len();
            if length <= room {
                text.push_str(piece);
            }
        };
        let mut report = |removal: &Removal| _ = first_rule.get_or_insert(removal.rule);
        let mut walk = Walk::new(document, self, &mut output, &mut report);
        walk.value();
        walk.rewriter.finish_if_changed();
        match length <= room {
            true => Some((text, first_rule?)),
            false => Some((MARKER.to_owned(), Rule::Unexamined)),
        }
    }
}

fn document_in(text: &str) -> Option<Reader<'_>> {
    let is_container = text.trim_start().starts_with(['{', '[']);
    is_container.then(|| Reader::new(text).ok())?
}
