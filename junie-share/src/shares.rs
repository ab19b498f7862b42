//! The `share` setting.

use serde::{Deserialize, Deserializer, de};

use crate::table::Share;

/// The word that turns the default toolchains off.
const NONE: &str = "none";

/// Which toolchains a session gets. By default, Git and the tools that the project uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shares {
    /// Tools that also get the user's own download caches, to write.
    pub named: Vec<Share>,
    /// Whether Git and the project's tools are shared without being named.
    pub has_defaults: bool,
}

impl Default for Shares {
    fn default() -> Self {
        Self {
            named: Vec::new(),
            has_defaults: true,
        }
    }
}

impl Shares {
    /// These tools and no others.
    pub fn only(named: &[Share]) -> Self {
        Self {
            named: named.to_vec(),
            has_defaults: false,
        }
    }

    /// Every word that the setting takes.
    pub fn words() -> impl Iterator<Item = &'static str> {
        Share::ALL.iter().map(|share| share.as_str()).chain([NONE])
    }

    pub(crate) fn is_none(&self) -> bool {
        !self.has_defaults && self.named.is_empty()
    }
}

/// One word or a list. `none` drops the defaults and the names before it, so that it also works in
/// a list that several configs have added to.
impl<'de> Deserialize<'de> for Shares {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::Array(items) => items,
            word => vec![word],
        };
        let mut shares = Self::default();
        for word in items.iter().map(|item| item.as_str().unwrap_or_default()) {
            match word.parse() {
                Ok(share) if shares.named.contains(&share) => {}
                Ok(share) => shares.named.push(share),
                Err(_) if junie_words::is_same_word(word, NONE) => shares = Self::only(&[]),
                Err(_) => {
                    let words = Vec::from_iter(Self::words()).join(", ");
                    return Err(de::Error::custom(format!(
                        "this is not a tool whose settings can be shared; use one of: {words}"
                    )));
                }
            }
        }
        Ok(shares)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Shares {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Shares".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let word = serde_json::json!({ "type": "string", "enum": Vec::from_iter(Self::words()) });
        schemars::json_schema!({ "anyOf": [{ "type": "array", "items": word }, word] })
    }
}
