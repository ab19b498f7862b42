//! The variables that staged files may refer to.

use junie_env::{PassedSecret, PassedVariable, Platform, Vars, key_variables, real_home};
use junie_protocol::Provider;
use junie_scrub::{KnownSecrets, is_credential_name};

/// The variables that the user lets through, by `passEnv` and `passSecrets`. The default is none.
#[derive(Clone, Debug)]
pub struct Passed {
    ambient: Vars,
    /// Junie's and the providers' keys, which no list lets through to a server.
    keys: KnownSecrets,
    /// Both hold a blank for a name that is listed and not set.
    plain: Vars,
    secret: Vars,
    provider: Option<Provider>,
}

impl Default for Passed {
    fn default() -> Self {
        Self::new(&Vars::empty(Platform::CURRENT))
    }
}

impl Passed {
    /// Takes values from `ambient`, and as yet lets none through.
    pub fn new(ambient: &Vars) -> Self {
        Self {
            ambient: ambient.clone(),
            keys: ambient.turn_secrets(),
            plain: Vars::empty(ambient.platform()),
            secret: Vars::empty(ambient.platform()),
            provider: None,
        }
    }

    /// Adds the names in `passEnv`.
    pub fn env(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        copy(&self.ambient, names, &mut self.plain);
        self
    }

    /// Adds the names in `passSecrets`. Their values reach a server although they are known keys.
    pub fn secrets(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        copy(&self.ambient, names, &mut self.secret);
        self
    }

    /// The provider whose keys Junie gets, so that a model profile may refer to them.
    pub fn provider(mut self, provider: Option<Provider>) -> Self {
        self.provider = provider;
        self
    }

    pub(crate) fn platform(&self) -> Platform {
        self.ambient.platform()
    }

    /// The user's real home.
    pub(crate) fn home(&self) -> Option<String> {
        Some(real_home(&self.ambient).ok()?.to_str()?.to_owned())
    }

    /// The value of a name that is listed and set.
    pub(crate) fn value(&self, name: &str) -> Option<&str> {
        let secret = self.secret.non_blank(name);
        secret.or_else(|| self.plain.get(name).and(self.ambient.get(name)))
    }

    pub(crate) fn is_set(&self, name: &str) -> bool {
        self.ambient.non_blank(name).is_some()
    }

    /// Whether Junie's own environment will have the variable.
    pub(crate) fn reaches_junie(&self, name: &str) -> bool {
        let is_key = key_variables(self.provider).any(|key| key == name);
        self.value(name).is_some() || (is_key && self.is_set(name))
    }

    /// Whether `text` holds one of `secrets` that the user has not passed on purpose.
    pub(crate) fn withholds(&self, text: &str, secrets: &KnownSecrets) -> bool {
        let passed = self.secret.iter().map(|(_, value)| value.trim());
        let mut passed: Vec<&str> = passed.filter(|value| !value.is_empty()).collect();
        // The longest first, since one may hold another.
        passed.sort_by_key(|value| std::cmp::Reverse(value.len()));
        let rest = passed
            .into_iter()
            .fold(text.to_owned(), |rest, value| rest.replace(value, "\n"));
        secrets.found_in(text) && (self.keys.found_in(text) || secrets.found_in(rest))
    }

    /// What to do so that a reference to `name` has a value.
    pub(crate) fn advice(&self, name: &str) -> String {
        let is_listed = self.plain.get(name).or(self.secret.get(name)).is_some();
        if is_listed {
            format!("set {name}, which is passed but has no value")
        } else if ["HOME", "USERPROFILE"].contains(&name) {
            "write ${userHome} for your real home".to_owned()
        } else if name.parse::<PassedSecret>().is_ok() && is_credential_name(name) {
            format!("add {name} to `passSecrets`")
        } else if PassedVariable::try_from(name.to_owned()).is_ok() {
            format!("add {name} to `passEnv`, or to `passSecrets` if it is secret")
        } else {
            "the adapter keeps this name for itself, so use another or write the value".to_owned()
        }
    }
}

fn copy(ambient: &Vars, names: impl IntoIterator<Item = impl AsRef<str>>, target: &mut Vars) {
    for name in names {
        let name = name.as_ref();
        target.set(name, ambient.get(name).unwrap_or_default());
    }
}
