//! What a value's place in a document says about it.

use crate::Rule;
use crate::detect::names::{self, Sensitivity, is_one_of};
use crate::detect::{flags, values};
use crate::json::reader::{Node, Reader};

/// What the keys above a value say about it.
#[derive(Clone, Copy)]
pub(crate) enum Context {
    Plain,
    Named(Sensitivity),
    /// The value of `byok` itself.
    Byok,
    /// One key below `byok`.
    ByokEntry,
}

impl Context {
    pub(crate) fn below(self, key: &str, node: &Node<'_>) -> Self {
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

    /// The rule by which `node` is a secret in this place.
    pub(crate) fn condemns(self, node: &Node<'_>) -> Option<Rule> {
        let (rule, sensitivity) = match self {
            Self::Plain => return None,
            Self::Named(sensitivity) => (Rule::CredentialName, sensitivity),
            Self::Byok | Self::ByokEntry => (Rule::Byok, Sensitivity::Certain),
        };
        let is_secret = match node {
            Node::Text(text) => values::is_secret_text(text, sensitivity),
            Node::Number(digits) => values::is_secret_number(digits, sensitivity),
            _ => false,
        };
        is_secret.then_some(rule)
    }
}

/// `{"name": "API_KEY", "value": VALUE}`, for a reader at the object's first entry.
pub(crate) fn announced_in_object(object: Reader<'_>) -> Option<Sensitivity> {
    let entries = object.further_entries();
    let labels = entries.filter(|(key, _)| is_one_of(key, &["name", "key"]));
    labels
        .filter_map(|(_, label)| names::sensitivity(&label.text()?))
        .max()
}

/// `["--api-key", VALUE]`, or a header as `[NAME, VALUE]`. Two keywords are no header.
pub(crate) fn announced_in_list(
    before: &str,
    item: &Node<'_>,
    is_pair: impl FnOnce() -> bool,
) -> Option<Sensitivity> {
    let as_header = || {
        let sensitivity = names::sensitivity(before).filter(|_| is_pair());
        sensitivity.map(|_| Sensitivity::Possible)
    };
    flags::announced(before, item.text().map_or("", |text| text)).or_else(as_header)
}
