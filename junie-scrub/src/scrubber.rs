//! The full scrub: known values, and whatever else looks like a credential.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Write;

use serde_json::Value;

use crate::names::{self, Sensitivity, is_one_of};
use crate::tree::Node;
use crate::{
    Error, KnownSecrets, MARKER, Removal, Rule, Scrub, Scrubbed, flags, shapes, text, values,
};

/// Removing one credential can lay bare another. Text that has not settled by now goes whole.
const MAX_PASSES: usize = 4;
const MAX_REMEMBERED_KEYS: usize = 256;

/// Removes known values, and credentials that it can tell by name or form.
///
/// An entry whose key names a credential, or whose value is nothing but a secret, is dropped.
/// In a list, and inside a longer string, the secret gives way to [`MARKER`].
#[derive(Clone, Debug, Default)]
pub struct Scrubber {
    known: KnownSecrets,
}

impl Scrubber {
    /// A scrubber that also knows these values.
    pub fn new(known: KnownSecrets) -> Self {
        Self { known }
    }

    /// Scrubs a JSON document. A clean one comes back byte for byte, apart from a BOM.
    pub fn scrub_json(&self, json: &str) -> Result<Scrubbed<String>, Error> {
        let mut root = Node::parse(json)?;
        let mut walk = Walk::new(&self.known, Strength::Full);
        walk.root(&mut root);
        Ok(walk.finish(&root, json))
    }

    /// Scrubs a parsed document.
    pub fn scrub_value(&self, value: &Value) -> Result<Scrubbed<Value>, Error> {
        let Scrubbed { output, report } = self.scrub_json(&value.to_string())?;
        let output = serde_json::from_str(&output).map_err(Error::from_json)?;
        Ok(Scrubbed { output, report })
    }
}

impl Scrub for Scrubber {
    fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        match Walk::new(&self.known, Strength::Full).redact(text) {
            Some((redacted, _)) => Cow::Owned(redacted),
            None => Cow::Borrowed(text),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strength {
    KnownOnly,
    Full,
}

/// What the keys above a value say about it.
#[derive(Clone, Copy)]
enum Context {
    Plain,
    Named(Sensitivity),
    /// The value of `byok` itself.
    Byok,
    /// One key below `byok`.
    ByokEntry,
}

/// One pass over a document.
pub(crate) struct Walk<'k> {
    known: &'k KnownSecrets,
    pub(crate) strength: Strength,
    /// How many more documents or encodings may lie inside this one.
    depth: usize,
    pointer: String,
    report: Vec<Removal>,
    /// Keys that passed a full scrub. Most documents repeat a few keys many times.
    clean_keys: HashSet<String>,
}

impl<'k> Walk<'k> {
    pub(crate) fn new(known: &'k KnownSecrets, strength: Strength) -> Self {
        Self {
            known,
            strength,
            depth: text::MAX_DEPTH,
            pointer: String::new(),
            report: Vec::new(),
            clean_keys: HashSet::new(),
        }
    }

    pub(crate) fn root(&mut self, node: &mut Node<'_>) {
        self.keep_or_mark(node, Context::Plain);
    }

    pub(crate) fn finish(self, root: &Node<'_>, original: &str) -> Scrubbed<String> {
        let output = if self.report.is_empty() {
            original.trim_start_matches('\u{feff}').to_owned()
        } else {
            root.write_like(original)
        };
        Scrubbed {
            output,
            report: self.report,
        }
    }

    /// Runs `visit` with the pointer one step further down.
    pub(crate) fn below<T>(&mut self, key: &str, visit: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.pointer.len();
        self.pointer.push('/');
        if key.bytes().any(|byte| byte == b'~' || byte == b'/') {
            self.pointer
                .push_str(&key.replace('~', "~0").replace('/', "~1"));
        } else {
            self.pointer.push_str(key);
        }
        let result = visit(self);
        self.pointer.truncate(length);
        result
    }

    pub(crate) fn note(&mut self, rule: Rule) {
        self.report.push(Removal {
            pointer: self.pointer.clone(),
            rule,
        });
    }

    /// Whether `key` is free of secrets. If not, its entry is reported and must be dropped.
    pub(crate) fn key_stays(&mut self, key: &str) -> bool {
        if self.clean_keys.contains(key) {
            return true;
        }
        let Some((_, rule)) = self.redact(key) else {
            // Strength changes mid-walk, and a weaker pass cannot vouch for a full one.
            if self.strength == Strength::Full && self.clean_keys.len() < MAX_REMEMBERED_KEYS {
                self.clean_keys.insert(key.to_owned());
            }
            return true;
        };
        self.below(MARKER, |walk| walk.note(rule));
        false
    }

    fn keep_or_mark(&mut self, node: &mut Node<'_>, context: Context) {
        if !self.keep(node, context) {
            *node = Node::Text(MARKER.into());
        }
    }

    /// Scrubs `node`, and says whether anything of it is worth keeping.
    fn keep(&mut self, node: &mut Node<'_>, context: Context) -> bool {
        if let Some(rule) = self.reason_to_drop(node, context) {
            self.note(rule);
            return false;
        }
        match node {
            Node::Text(text) => {
                if let Some((redacted, rule)) = self.redact(text) {
                    self.note(rule);
                    *text = redacted.into();
                    return self.strength == Strength::KnownOnly || text.trim() != MARKER;
                }
            }
            Node::Array(items) => self.array(items, context),
            Node::Object(entries) => self.object(entries, context),
            Node::Word(_) | Node::Number(_) | Node::TooDeep => {}
        }
        true
    }

    fn reason_to_drop(&self, node: &Node<'_>, context: Context) -> Option<Rule> {
        let (rule, sensitivity) = match (node, context) {
            (Node::TooDeep, _) => return Some(Rule::Unexamined),
            (Node::Number(digits), _) if self.known.found_in(digits) => {
                return Some(Rule::KnownValue);
            }
            _ if self.strength == Strength::KnownOnly => return None,
            (_, Context::Plain) => return None,
            (_, Context::Named(sensitivity)) => (Rule::CredentialName, sensitivity),
            (_, Context::Byok | Context::ByokEntry) => (Rule::Byok, Sensitivity::Certain),
        };
        let is_secret = match node {
            Node::Text(text) => values::is_secret_text(text, sensitivity),
            Node::Number(digits) => values::is_secret_number(digits, sensitivity),
            _ => false,
        };
        is_secret.then_some(rule)
    }

    fn array(&mut self, items: &mut [Node<'_>], context: Context) {
        let mut is_in_key = false;
        for index in 0..items.len() {
            let announced = announced_in_list(items, index);
            let item = &mut items[index];
            let continues_key = is_in_key && self.strength == Strength::Full;
            is_in_key = item
                .text()
                .is_some_and(|line| shapes::is_in_private_key(line, is_in_key));

            let length = self.pointer.len();
            let _ = write!(self.pointer, "/{index}");
            if continues_key && item.text().is_some_and(|line| line != MARKER) {
                self.note(Rule::TokenShape);
                *item = Node::Text(MARKER.into());
            } else {
                self.keep_or_mark(item, announced.map_or(context, Context::Named));
            }
            self.pointer.truncate(length);
        }
    }

    fn object(&mut self, entries: &mut Vec<(Cow<'_, str>, Node<'_>)>, context: Context) {
        // `{"name": "API_KEY", "value": VALUE}`
        let is_value = |key: &str| key.eq_ignore_ascii_case("value");
        let mut announced = None;
        if entries.iter().any(|(key, _)| is_value(key)) {
            let labels = entries
                .iter()
                .filter(|(key, _)| is_one_of(key, &["name", "key"]));
            announced = labels
                .filter_map(|(_, label)| names::sensitivity(label.text()?))
                .max();
        }
        entries.retain_mut(|(key, node)| {
            let context = match announced {
                Some(sensitivity) if is_value(key) => Context::Named(sensitivity),
                _ => context.below(key, node),
            };
            self.key_stays(key) && self.below(key, |walk| walk.keep(node, context))
        });
    }

    fn redact(&self, text: &str) -> Option<(String, Rule)> {
        let (mut redacted, rule) = self.redact_once(text)?;
        for _ in 0..MAX_PASSES {
            match self.redact_once(&redacted) {
                Some((again, _)) => redacted = again,
                None => return Some((redacted, rule)),
            }
        }
        Some((MARKER.to_owned(), Rule::Unexamined))
    }

    fn redact_once(&self, text: &str) -> Option<(String, Rule)> {
        if let Cow::Owned(redacted) = self.known.scrub(text) {
            return Some((redacted, Rule::KnownValue));
        }
        if self.strength == Strength::KnownOnly {
            return None;
        }
        if let Some(scrubbed) = self.embedded(text, self.depth) {
            return Some((scrubbed.output, scrubbed.report.first()?.rule));
        }
        let check =
            |decoded: &str, depth| Some(self.embedded(decoded, depth)?.report.first()?.rule);
        text::redact(text, self.depth, &check)
    }

    /// Scrubs `text` as a document of its own, if it is one.
    fn embedded(&self, text: &str, depth: usize) -> Option<Scrubbed<String>> {
        if !text.trim_start().starts_with(['{', '[']) {
            return None;
        }
        let mut root = Node::parse(text).ok()?;
        let mut walk = Walk::new(self.known, self.strength);
        match depth.checked_sub(1) {
            Some(depth) => walk.depth = depth,
            None => root = Node::TooDeep,
        }
        walk.root(&mut root);
        Some(walk.finish(&root, text))
    }
}

/// `["--api-key", VALUE]`, or a header as `[NAME, VALUE]`. Two keywords are no header.
fn announced_in_list(items: &[Node<'_>], index: usize) -> Option<Sensitivity> {
    let before = items[index.checked_sub(1)?].text()?;
    let as_header = || {
        names::sensitivity(before)
            .filter(|_| items.len() == 2)
            .map(|_| Sensitivity::Possible)
    };
    flags::announced(before, items[index].text().unwrap_or_default()).or_else(as_header)
}

impl Context {
    fn below(self, key: &str, node: &Node<'_>) -> Self {
        if key.eq_ignore_ascii_case("byok") {
            return Self::Byok;
        }
        let own = names::sensitivity(key);
        let inherited = match self {
            Self::Plain => None,
            _ if own.is_none() && names::is_descriptive(key) => None,
            Self::Byok => return Self::ByokEntry,
            // Settings lie here beside secrets, so the value has to decide.
            Self::ByokEntry => Some(Sensitivity::Possible),
            Self::Named(_) if is_one_of(key, &["value", "key", "pass"]) => {
                Some(Sensitivity::Certain)
            }
            Self::Named(Sensitivity::Certain) if node.text().is_some() => Some(Sensitivity::Likely),
            Self::Named(_) => Some(Sensitivity::Possible),
        };
        own.max(inherited).map_or(Self::Plain, Self::Named)
    }
}
