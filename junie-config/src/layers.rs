//! Config files and overrides, one over the other.

use std::fmt;
use std::str::FromStr;

use junie_env::PassedSecret;
use junie_hooks::PolicyConfig;
use junie_protocol::Problem;
use serde_json::{Map, Value, json};

use crate::Error;
use crate::entry::{Entry, locate};
use crate::keys::Config;
use crate::merge::{Layer, merge};
use crate::permissions::{self, Permissions};
use crate::reading::read;

/// Builds one [`Config`] from several sources, the most general first.
///
/// Sections merge, lists add up and a later value wins. A later file cannot weaken a guard; an
/// override can. Either way the config then has a warning that says so.
#[derive(Clone, Default)]
#[must_use]
pub struct ConfigLayers {
    keys: Map<String, Value>,
    /// The `policy.command` of each layer that has one. They all run.
    commands: Vec<Vec<String>>,
    permissions: Permissions,
    warnings: Vec<Problem>,
}

impl ConfigLayers {
    /// Adds the text of a config file: YAML, or JSON that may have comments. Of a whole One Works
    /// config, its `junie` entry and its `permissions` are read.
    ///
    /// # Errors
    ///
    /// `junie_config_invalid` if it does not parse, has a wrong value or misspells a key.
    pub fn file(mut self, text: &str) -> Result<Self, Error> {
        let document = parse(text)?;
        let mut entry = Entry::find(&document)?;
        self.warnings.extend(self.permissions.add(&document)?);
        // In a bare entry, that is the same section.
        if let Some(section) = entry
            .keys
            .remove(permissions::KEY)
            .filter(|_| !entry.prefix.is_empty())
        {
            self.warnings.extend(
                self.permissions
                    .add(&json!({ permissions::KEY: section }))?,
            );
        }
        if !entry.prefix.is_empty() {
            entry.keys.remove("model");
        }
        self.add(entry, Layer::File, &[])
    }

    /// Adds a One Works config, its `adapters`, or just the `junie` entry. Its `model` is the
    /// host's own, and is ignored.
    ///
    /// # Errors
    ///
    /// `junie_config_invalid` if it has a wrong value or misspells a key.
    pub fn host_config(self, document: &Value) -> Result<Self, Error> {
        let mut entry = Entry::find(document)?;
        entry.keys.remove("model");
        self.add(entry, Layer::File, &[])
    }

    /// Adds keys that were given for this run alone, such as flags. `own_keys` has the paths of
    /// keys that the caller reads itself, so that a misspelling of one among `keys` is noticed.
    ///
    /// # Errors
    ///
    /// `junie_config_invalid` if it has a wrong value or misspells a key.
    pub fn overrides(self, keys: Map<String, Value>, own_keys: &[&str]) -> Result<Self, Error> {
        self.add(Entry::bare(keys)?, Layer::Override, own_keys)
    }

    /// Overrides the one key at `path`, such as `sandbox.mode`. `null` takes away what the earlier
    /// layers said of it.
    ///
    /// # Errors
    ///
    /// As [`overrides`](Self::overrides).
    pub fn set(mut self, path: &str, value: Value) -> Result<Self, Error> {
        let (section, key) = path.split_once('.').unzip();
        let key = key.unwrap_or(path);
        if value.is_null() {
            let keys = match section {
                Some(section) => self.keys.get_mut(section).and_then(Value::as_object_mut),
                None => Some(&mut self.keys),
            };
            keys.and_then(|keys| keys.remove(key));
            return Ok(self);
        }
        let entry = |key: &str, value: Value| Map::from_iter([(key.to_owned(), value)]);
        let keys = entry(key, value);
        let keys = match section {
            Some(section) => entry(section, keys.into()),
            None => keys,
        };
        self.overrides(keys, &[])
    }

    /// The config that the layers add up to.
    ///
    /// # Errors
    ///
    /// `junie_config_invalid` if layers that are valid alone do not go together.
    pub fn build(self) -> Result<Config, Error> {
        let mut config = read(&self.keys, "", &[])?;
        for command in self.commands {
            let mut layer = PolicyConfig::default();
            layer.command = command;
            config.policy.add_layer(layer);
        }
        config.permissions = self.permissions;
        config.warnings = self.warnings;
        Ok(config)
    }

    /// Each layer is also read alone, so that a mistake is reported where it was made.
    fn add(mut self, mut entry: Entry, layer: Layer, own_keys: &[&str]) -> Result<Self, Error> {
        let alone = read(&entry.keys, &entry.prefix, own_keys)?;
        if let Some(Value::Object(policy)) = entry.keys.get_mut("policy") {
            policy.remove("command");
        }
        let command = alone.policy.command;
        if !command.is_empty() && !self.commands.contains(&command) {
            self.commands.push(command);
        }
        self.warnings
            .extend(alone.warnings.into_iter().chain(entry.warning));
        self.warnings
            .extend(merge(&mut self.keys, entry.keys, layer));
        Ok(self)
    }
}

impl Config {
    /// The most text that is read as a config: 1 MiB.
    pub const MAX_BYTES: usize = 1_048_576;

    /// The variables that the text of a config names in `passSecrets`, even if the rest of it is
    /// wrong. A caller needs them first, to keep their values out of its own messages.
    pub fn passed_secrets_in(text: &str) -> Vec<PassedSecret> {
        let document = parse(text).unwrap_or_default();
        let (_, keys) = locate(&document).unwrap_or_default();
        let names = keys
            .get("passSecrets")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        names
            .filter_map(|name| name.as_str()?.parse().ok())
            .collect()
    }

    /// Takes a whole One Works config, its `adapters`, or just the `junie` entry.
    ///
    /// # Errors
    ///
    /// As [`ConfigLayers::host_config`].
    pub fn from_value(document: &Value) -> Result<Self, Error> {
        ConfigLayers::default().host_config(document)?.build()
    }
}

/// YAML or JSON, read as [`Config::from_value`] reads a value.
impl FromStr for Config {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_value(&parse(text)?)
    }
}

fn parse(text: &str) -> Result<Value, Error> {
    if text.len() > Config::MAX_BYTES {
        return Err(Error::invalid(
            "the config is over 1 MiB; check that it is the right file",
        ));
    }
    Ok(junie_document::read_document(text)?)
}

// By hand, because the keys have not been scrubbed.
impl fmt::Debug for ConfigLayers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ConfigLayers")
            .finish_non_exhaustive()
    }
}
