//! The one table of Junie's authentication variables.

use junie_protocol::Provider;
use junie_scrub::{KnownSecrets, is_weak_secret};

use super::vars::Vars;

const ACCOUNT_KEY: &str = "JUNIE_API_KEY";

const PROVIDER_KEYS: [(Provider, [&str; 2]); 6] = [
    (Provider::OpenAi, ["JUNIE_OPENAI_API_KEY", "OPENAI_API_KEY"]),
    (
        Provider::Anthropic,
        ["JUNIE_ANTHROPIC_API_KEY", "ANTHROPIC_API_KEY"],
    ),
    (Provider::Google, ["JUNIE_GOOGLE_API_KEY", "GOOGLE_API_KEY"]),
    (Provider::Xai, ["JUNIE_GROK_API_KEY", "GROK_API_KEY"]),
    (
        Provider::OpenRouter,
        ["JUNIE_OPENROUTER_API_KEY", "OPENROUTER_API_KEY"],
    ),
    (
        Provider::LiteLlm,
        ["JUNIE_LITELLM_API_KEY", "LITELLM_API_KEY"],
    ),
];

/// Junie takes keys from these too. No provider selects them, but their values are secret.
const OTHER_KEYS: [&str; 2] = ["EJ_AUTH_INGRAZZIO_TOKEN", "JUNIE_META_API_KEY"];

/// Every variable from which Junie takes a key, whichever provider is selected.
pub const AUTH_VARIABLES: &[&str] = &{
    const OF_PROVIDERS: usize = 2 * PROVIDER_KEYS.len();
    let mut names = [ACCOUNT_KEY; 1 + OF_PROVIDERS + OTHER_KEYS.len()];
    let mut index = 0;
    while index + 1 < names.len() {
        names[index + 1] = match index < OF_PROVIDERS {
            true => PROVIDER_KEYS[index / 2].1[index % 2],
            false => OTHER_KEYS[index - OF_PROVIDERS],
        };
        index += 1;
    }
    names
};

/// The key variables that a session gets: the account's, then those of its provider.
pub fn key_variables(provider: Option<Provider>) -> impl Iterator<Item = &'static str> {
    let selected = PROVIDER_KEYS
        .into_iter()
        .filter(move |(owner, _)| Some(*owner) == provider);
    [ACCOUNT_KEY]
        .into_iter()
        .chain(selected.flat_map(|(_, names)| names))
}

fn is_auth_variable(name: &str) -> bool {
    AUTH_VARIABLES
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}

/// Each value anywhere, or, if it is weak, only beside its name.
pub(super) fn known_in_turn<'v>(
    keys: impl IntoIterator<Item = (&'v str, &'v str)>,
) -> KnownSecrets {
    let (weak, strong): (Vec<_>, Vec<_>) = keys
        .into_iter()
        .partition(|(_, value)| is_weak_secret(value));
    let strong = KnownSecrets::new(strong.into_iter().map(|(_, value)| value.into()));
    weak.into_iter().fold(strong, |known, (name, value)| {
        known.union(&KnownSecrets::beside_name(name, value.into()))
    })
}

impl Vars {
    /// Like [`Vars::secrets`], but a weak key, such as `lm-studio`, is known only beside its
    /// variable's name. Use it where text must not be spoilt.
    pub fn turn_secrets(&self) -> KnownSecrets {
        known_in_turn(self.iter().filter(|(name, _)| is_auth_variable(name)))
    }

    /// The values of all [`AUTH_VARIABLES`].
    pub fn secrets(&self) -> KnownSecrets {
        let keys = self.iter().filter(|(name, _)| is_auth_variable(name));
        KnownSecrets::new(keys.map(|(_, value)| value.into()))
    }

    /// A copy without the authentication variables, and without any that repeats one of `secrets`.
    pub fn without_keys(&self, secrets: &KnownSecrets) -> Self {
        let is_clean =
            |(name, value): &(&str, &str)| !is_auth_variable(name) && !secrets.found_in(value);
        Self::new(self.platform(), self.iter().filter(is_clean))
    }
}
