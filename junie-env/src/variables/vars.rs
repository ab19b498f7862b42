//! An environment as a value.

use std::collections::BTreeMap;
use std::fmt;

use secrecy::{ExposeSecret, SecretString};

use crate::platform::Platform;

/// Gives the surrounding environment. It is asked before every turn, so keys can be rotated.
pub trait EnvSource: Send + Sync {
    /// The variables as they are now.
    fn vars(&self) -> Vars;
}

/// This process's own environment, without the entries that are not UTF-8.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProcessEnv;

impl EnvSource for ProcessEnv {
    fn vars(&self) -> Vars {
        let entries = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        Vars::new(Platform::CURRENT, entries)
    }
}

/// Variables of one platform. Values are wiped on drop, and `Debug` shows none.
#[derive(Clone)]
pub struct Vars {
    platform: Platform,
    entries: BTreeMap<String, SecretString>,
}

impl Vars {
    /// Of two entries with one name, the later counts.
    pub fn new(
        platform: Platform,
        entries: impl IntoIterator<Item = (impl AsRef<str>, impl Into<String>)>,
    ) -> Self {
        let mut vars = Self::empty(platform);
        for (name, value) in entries {
            vars.set(name.as_ref(), value);
        }
        vars
    }

    /// No variables at all.
    pub fn empty(platform: Platform) -> Self {
        Self {
            platform,
            entries: BTreeMap::new(),
        }
    }

    /// Whose rules apply.
    pub fn platform(&self) -> Platform {
        self.platform
    }

    /// A value as it is.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.entries
            .get(&self.key(name))
            .map(ExposeSecret::expose_secret)
    }

    /// A value without outer whitespace, unless that leaves nothing.
    pub fn non_blank(&self, name: &str) -> Option<&str> {
        self.get(name)
            .map(str::trim)
            .filter(|value| !value.is_empty())
    }

    /// Adds or replaces a variable.
    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.entries.insert(self.key(name), value.into().into());
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.entries.remove(&self.key(name));
    }

    /// Names and values, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries
            .iter()
            .map(|(name, value)| (name.as_str(), value.expose_secret()))
    }

    fn key(&self, name: &str) -> String {
        match self.platform {
            Platform::Windows => name.to_ascii_uppercase(),
            Platform::Linux | Platform::MacOs => name.to_owned(),
        }
    }
}

impl EnvSource for Vars {
    fn vars(&self) -> Vars {
        self.clone()
    }
}

impl fmt::Debug for Vars {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Vars({} entries)", self.entries.len())
    }
}
