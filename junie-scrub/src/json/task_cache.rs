//! One Works' `base.json`, which repeats each adapter's config in many views.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::detect::names::{MAX_NAME, normalized};
use crate::json::reader::{MAX_NESTING, Reader};
use crate::json::walk::{Fate, Redactor, Strength, Walk};
use crate::{Error, KnownSecrets, Removal, Rule, Scrubbed};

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
    ///
    /// # Errors
    ///
    /// [`Error::JsonInvalid`] or [`Error::NotATaskCache`] if `json` is not one JSON object.
    pub fn scrub(
        &self,
        json: &str,
        package_name: impl Fn(&str, Option<&str>) -> Option<String>,
    ) -> Result<Scrubbed<String>, Error> {
        Scrubbed::collect(|output, report| self.scrub_into(json, package_name, output, report))
    }

    /// Like [`TaskCache::scrub`], but it hands out the output and the report piece by piece, as
    /// [`Scrubber::scrub_json_into`](crate::Scrubber::scrub_json_into) does.
    ///
    /// # Errors
    ///
    /// Those of [`TaskCache::scrub`]. Nothing has been handed out then.
    pub fn scrub_into(
        &self,
        json: &str,
        package_name: impl Fn(&str, Option<&str>) -> Option<String>,
        mut output: impl FnMut(&str),
        mut report: impl FnMut(&Removal),
    ) -> Result<(), Error> {
        let mut root = Reader::new(json)?;
        if root.peek() != b'{' {
            return Err(Error::NotATaskCache);
        }
        let known = self.known.union(&self.values_in(root));
        let views = Views {
            cache: self,
            reassigned: self.reassigned_keys(root, &package_name),
        };
        let redactor = Redactor::new(&known, Strength::KnownOnly);
        let mut walk = Walk::new(root, redactor, &mut output, &mut report);
        views.visit(Place::Root, &mut walk);
        walk.rewriter.finish();
        Ok(())
    }

    fn is_variable(&self, name: &str) -> bool {
        name.len() <= MAX_NAME && self.variables.contains(&normalized(name).to_uppercase())
    }

    fn is_ours(&self, name: &str) -> bool {
        identity_of(name) == self.identity
    }

    fn values_in(&self, root: Reader<'_>) -> KnownSecrets {
        let entries = root.get("env").into_iter().flat_map(Reader::entries);
        let variables = entries.filter(|(name, _)| self.is_variable(name));
        KnownSecrets::new(variables.filter_map(|(_, value)| Some((*value.text()?).into())))
    }

    /// The adapter keys that the effective config's `packageId` gives to us or takes from us.
    fn reassigned_keys<'j>(
        &self,
        root: Reader<'j>,
        package_name: PackageName<'_>,
    ) -> HashSet<Cow<'j, str>> {
        let merged = root
            .get("configState")
            .and_then(|state| state.get("mergedConfig"))
            .and_then(|mut merged| (merged.peek() == b'{').then_some(merged));
        let layers = merged.is_none().then(|| root.get("configs")).flatten();
        let layers = layers.into_iter().flat_map(Reader::items).chain(merged);
        let workspace = root.get("cwd").and_then(Reader::text);

        let mut reassigned = HashSet::new();
        for (key, entry) in layers
            .filter_map(|layer| layer.get("adapters"))
            .flat_map(Reader::entries)
        {
            let Some(package) = entry.get("packageId").map(Reader::text) else {
                continue;
            };
            // `null` or a blank is a tombstone: the key decides again.
            let name = match package.as_deref().map(str::trim) {
                Some(root) if is_package_root(root) => package_name(root, workspace.as_deref()),
                other => other.filter(|name| !name.is_empty()).map(str::to_owned),
            };
            match name.is_some_and(|name| self.is_ours(&name) != self.is_ours(&key)) {
                true => reassigned.insert(key),
                false => reassigned.remove(&key),
            };
        }
        reassigned
    }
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
    reassigned: HashSet<Cow<'a, str>>,
}

impl Views<'_> {
    fn visit(&self, place: Place, walk: &mut Walk<'_>) {
        let first = walk.reader.peek();
        if !matches!(first, b'{' | b'[') || walk.reader.nesting >= MAX_NESTING {
            return walk.value();
        }
        walk.reader.token();
        match first {
            b'{' => walk.each_entry(|walk, key| self.visit_entry(key, place, walk)),
            _ => walk.each_item(|walk, _| self.visit(Place::Elsewhere, walk)),
        }
    }

    fn visit_entry(&self, key: &str, place: Place, walk: &mut Walk<'_>) -> Fate {
        match (place, key) {
            (Place::Env, _) if self.cache.is_variable(key) => {
                walk.reader.skip();
                return walk.condemn(Rule::CredentialName);
            }
            (Place::Instance { is_ours: false }, "configContent") => walk.reader.skip(),
            (Place::Instance { is_ours: true }, "configContent") => {
                walk.redactor.strength = Strength::Full;
                walk.value();
                walk.redactor.strength = Strength::KnownOnly;
            }
            (Place::Adapters, _) => {
                let is_ours = self.cache.is_ours(key) != self.reassigned.contains(key);
                self.visit(Place::Instance { is_ours }, walk);
            }
            (Place::Root, "env") => self.visit(Place::Env, walk),
            (_, "adapters") => self.visit(Place::Adapters, walk),
            _ => self.visit(Place::Elsewhere, walk),
        }
        Fate::Stays
    }
}
