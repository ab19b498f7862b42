//! One Works' `base.json`, which repeats each adapter's config in many views.

use std::collections::HashMap;

use crate::names::normalized;
use crate::scrubber::{Strength, Walk};
use crate::tree::Node;
use crate::{Error, KnownSecrets, Rule, Scrubbed};

/// The scrub of a task cache on behalf of one adapter.
///
/// - The `configContent` of every instance of that adapter gets the full scrub, in every view.
/// - The `configContent` of other adapters is left alone.
/// - `env` loses the authentication variables, and everything else loses their values.
#[derive(Clone, Debug)]
pub struct TaskCache {
    identity: String,
    variables: Vec<String>,
    known: KnownSecrets,
}

/// Gives the `name` in a package root's `package.json`, from the root as the config spells it
/// and the cache's `cwd`.
type PackageName<'a> = &'a dyn Fn(&str, Option<&str>) -> Option<String>;

impl TaskCache {
    /// For the adapter with this runtime identity and these authentication variables.
    /// `known` adds to the values that the cache's own `env` has.
    pub fn new(identity: &str, variables: &[&str], known: KnownSecrets) -> Self {
        let variables = variables.iter().map(|name| name.to_uppercase()).collect();
        Self {
            identity: identity.to_owned(),
            variables,
            known,
        }
    }

    /// Scrubs the text of a cache.
    ///
    /// This crate reads no files, so `package_name` must give the `name` in a package root's
    /// `package.json`, from the root as the config spells it and the cache's `cwd`.
    pub fn scrub(
        &self,
        json: &str,
        package_name: impl Fn(&str, Option<&str>) -> Option<String>,
    ) -> Result<Scrubbed<String>, Error> {
        let mut root = Node::parse(json)?;
        if !matches!(root, Node::Object(_)) {
            return Err(Error::NotATaskCache);
        }
        let known = self.known.union(&self.values_in(&root));
        let views = Views {
            cache: self,
            identities: identities(&root, &package_name),
        };
        let mut walk = Walk::new(&known, Strength::KnownOnly);
        views.visit(&mut root, Place::Root, &mut walk);
        Ok(walk.finish(&root, json))
    }

    fn is_variable(&self, name: &str) -> bool {
        self.variables.contains(&normalized(name).to_uppercase())
    }

    fn values_in(&self, root: &Node<'_>) -> KnownSecrets {
        let variables = entries(root.get("env")).filter(|(name, _)| self.is_variable(name));
        KnownSecrets::new(variables.filter_map(|(_, value)| Some(value.text()?.into())))
    }
}

fn entries<'n>(node: Option<&'n Node<'n>>) -> impl Iterator<Item = (&'n str, &'n Node<'n>)> {
    let entries = match node {
        Some(Node::Object(entries)) => entries.as_slice(),
        _ => &[],
    };
    entries.iter().map(|(key, node)| (key.as_ref(), node))
}

/// The identity of each adapter key to which the effective config gives a `packageId`.
fn identities(root: &Node<'_>, package_name: PackageName<'_>) -> HashMap<String, String> {
    let merged = root
        .get("configState")
        .and_then(|state| state.get("mergedConfig"));
    let layers = match (merged, root.get("configs")) {
        (Some(merged @ Node::Object(_)), _) => std::slice::from_ref(merged),
        (_, Some(Node::Array(layers))) => layers,
        _ => &[],
    };
    let workspace = root.get("cwd").and_then(Node::text);

    let mut identities = HashMap::new();
    for (key, entry) in layers
        .iter()
        .flat_map(|layer| entries(layer.get("adapters")))
    {
        let Some(package) = entry.get("packageId") else {
            continue;
        };
        // `null` or a blank is a tombstone: the key decides again.
        let name = match package.text().map(str::trim) {
            Some(root) if is_package_root(root) => package_name(root, workspace),
            other => other.filter(|name| !name.is_empty()).map(str::to_owned),
        };
        identities.insert(
            key.to_owned(),
            identity_of(name.as_deref().unwrap_or(key)).to_owned(),
        );
    }
    identities
}

fn is_package_root(specifier: &str) -> bool {
    specifier.starts_with(['.', '/', '~'])
        || specifier.as_bytes().get(1) == Some(&b':')
        || (specifier.contains(['/', '\\']) && !specifier.starts_with('@'))
}

fn identity_of(name: &str) -> &str {
    let unprefixed = name.strip_prefix("@oneworks/adapter-");
    unprefixed
        .or_else(|| name.strip_prefix("adapter-"))
        .unwrap_or(name)
}

#[derive(Clone, Copy)]
enum Place {
    Root,
    Env,
    /// Anywhere that a config may lie. Going by `adapters` finds views that the host adds later.
    Elsewhere,
    Adapters,
    Instance {
        is_ours: bool,
    },
}

struct Views<'a> {
    cache: &'a TaskCache,
    identities: HashMap<String, String>,
}

impl Views<'_> {
    fn visit(&self, node: &mut Node<'_>, place: Place, walk: &mut Walk<'_>) {
        match node {
            Node::Object(entries) => entries.retain_mut(|(key, child)| {
                walk.key_stays(key)
                    && walk.below(key, |walk| self.keep_entry(key, child, place, walk))
            }),
            Node::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    walk.below(&index.to_string(), |walk| {
                        self.visit(item, Place::Elsewhere, walk)
                    });
                }
            }
            _ => walk.root(node),
        }
    }

    fn keep_entry(
        &self,
        key: &str,
        node: &mut Node<'_>,
        place: Place,
        walk: &mut Walk<'_>,
    ) -> bool {
        match (place, key) {
            (Place::Env, _) if self.cache.is_variable(key) => {
                walk.note(Rule::CredentialName);
                return false;
            }
            (Place::Instance { is_ours: false }, "configContent") => {}
            (Place::Instance { is_ours: true }, "configContent") => {
                walk.strength = Strength::Full;
                walk.root(node);
                walk.strength = Strength::KnownOnly;
            }
            (Place::Adapters, _) => {
                let identity = self
                    .identities
                    .get(key)
                    .map_or(identity_of(key), String::as_str);
                self.visit(
                    node,
                    Place::Instance {
                        is_ours: identity == self.cache.identity,
                    },
                    walk,
                );
            }
            (Place::Root, "env") => self.visit(node, Place::Env, walk),
            (_, "adapters") => self.visit(node, Place::Adapters, walk),
            _ => self.visit(node, Place::Elsewhere, walk),
        }
        true
    }
}
